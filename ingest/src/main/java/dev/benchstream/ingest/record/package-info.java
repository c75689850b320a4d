/**
 * Reads per-request lines in aiperf's layout. {@code LineParser} defines what a line means, and
 * {@code LineScanner} reads the usual ones faster; a property test holds the two equal.
 */
package dev.benchstream.ingest.record;
