package dev.benchstream.analyze.capacity;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One deployment under rising load.
 *
 * @param name what tells it from the sweep's other curves
 * @param fields all that its runs have in common
 * @param axis {@code concurrency} or {@code request_rate}
 * @param points the lowest load that was asked for first
 * @param capacity null without SLOs
 */
public record Curve(
    String name,
    Map<String, String> fields,
    String axis,
    List<Point> points,
    @Nullable Capacity capacity) {}
