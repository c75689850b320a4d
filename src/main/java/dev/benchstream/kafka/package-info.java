/**
 * The only package that uses Kafka's clients and broker. Topics come out of it as Reactor streams
 * with back-pressure, and each consumer has a thread of its own.
 */
package dev.benchstream.kafka;
