/** Reads the rows of a history CSV, for a backtest and for an import alike. */
@NullMarked
package dev.benchstream.ingest.history.internal;

import org.jspecify.annotations.NullMarked;
