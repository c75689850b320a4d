/**
 * Turns a run's events, in any order and however often they come, into its result and live windows.
 * {@code Aggregator} does so for files, and {@code LogAggregator} for the server's endless log.
 */
package dev.benchstream.analyze.aggregate;
