/**
 * Reads a history, which is a CSV or the data of github-action-benchmark, as rows of one run each,
 * for a backtest and for an import alike. A bad row is rejected by its line; the others are kept.
 */
package dev.benchstream.ingest.history;
