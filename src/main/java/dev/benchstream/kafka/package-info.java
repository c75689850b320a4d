/**
 * The only package that uses Kafka's clients and broker: topics, readers and the sender. Its
 * readers block and serve one thread; {@code internal} turns them into streams for the pipeline.
 */
package dev.benchstream.kafka;
