package dev.benchstream.analyze.series;

import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;

/** A run, with the series that it is in. */
public record SeriesRun(Series series, Run run) {}
