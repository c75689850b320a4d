package dev.benchstream.analyze.internal.sweep;

import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;

/** A run, with the series that it is in. */
public record SeriesRun(Series series, Run run) {}
