package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.schemas.Ruling;
import java.time.Instant;

/**
 * What a sweep's points, or the other sweeps of its commit, make of one point's last builds.
 *
 * @param ruling regression, suspect or improved
 * @param known the time of the latest run that this rests on
 * @param because a sentence that names the others
 */
record Pooled(Gauge gauge, int builds, Ruling ruling, Instant known, String because) {}
