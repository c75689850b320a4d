package dev.benchstream.schemas.run;

import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import java.util.Map;

/**
 * The tool's own account of a run, in the catalogue's names and units.
 *
 * @param fingerprint equal for copies of one summary, however they were saved
 * @param metrics by {@link Metric#word}; a metric that the run did not measure is absent
 * @param errors failures by HTTP status or exception type; never a message
 * @param cancelled the run was stopped before its end
 * @param rounded the figures were read from a CSV or a log, which keep two decimals
 */
public record Summary(
    String fingerprint,
    Map<String, Distribution> metrics,
    RequestCounts requests,
    Map<String, Long> errors,
    boolean cancelled,
    boolean rounded) {}
