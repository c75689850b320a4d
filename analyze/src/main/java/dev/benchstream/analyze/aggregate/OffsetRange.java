package dev.benchstream.analyze.aggregate;

/** Where in a partition of the log a run's events lie, both ends included. */
public record OffsetRange(int partition, long first, long last) {}
