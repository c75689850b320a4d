package dev.benchstream.schemas.problem;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A run at one end of a range, with the labels that say what it measured and where. */
public record RunMark(
    String run,
    Instant time,
    @Nullable String commit,
    @Nullable Instant commitTime,
    @Nullable String node) {}
