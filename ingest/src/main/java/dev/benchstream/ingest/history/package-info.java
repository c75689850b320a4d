/**
 * Reads a history CSV, one run in each row, for a backtest and for an import alike. A bad row is
 * rejected by its line, and the others are kept.
 */
package dev.benchstream.ingest.history;
