/**
 * The history as one file: how it is written from a running server, checked, and put into an empty
 * Kafka.
 */
package dev.benchstream.backup;
