/**
 * The receivers' protocols and their settings. A new channel is a {@code Channel}, a line in {@code
 * ChannelType} and a contract test.
 */
package dev.benchstream.alert.channel;
