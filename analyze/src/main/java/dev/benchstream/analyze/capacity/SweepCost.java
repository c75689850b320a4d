package dev.benchstream.analyze.capacity;

import dev.benchstream.schemas.verdict.Series;

/** A sweep's cheapest point that meets the SLOs, and what that point cost earlier. */
public record SweepCost(Series series, CostChange cost) {}
