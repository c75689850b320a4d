package dev.benchstream.analyze.capacity;

import dev.benchstream.schemas.verdict.Series;

/** A curve's cheapest point that meets the SLOs, against the one that was cheapest earlier. */
public record SweepCost(Series series, CostChange cost) {}
