/**
 * The stream of server-sent events. Each subscriber has a bounded queue, and can go on from any
 * event at any server.
 */
package dev.benchstream.api.event;
