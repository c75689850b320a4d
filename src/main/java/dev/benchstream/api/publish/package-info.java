/**
 * Routes that take runs in: uploads, and a live run's lines. Each answers only once Kafka has the
 * records.
 */
package dev.benchstream.api.publish;
