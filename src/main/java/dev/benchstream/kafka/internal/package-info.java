/**
 * Topics as Reactor streams with back-pressure, and duties that last while a partition is owned.
 * Each consumer has a thread of its own, which nothing else touches. Not a public API.
 */
package dev.benchstream.kafka.internal;
