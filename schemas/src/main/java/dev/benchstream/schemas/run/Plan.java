package dev.benchstream.schemas.run;

import org.jspecify.annotations.Nullable;

/**
 * Settings that say what a sound run should look like, without being part of its identity.
 *
 * @param requests how many measured requests were asked for
 * @param lengthEnforced the server was told not to stop early ({@code ignore_eos}, {@code
 *     min_tokens})
 * @param idlesByDesign multi-turn, trace replay or a ramp: the concurrency need not be reached
 */
public record Plan(
    @Nullable Long requests,
    @Nullable Long warmupRequests,
    boolean lengthEnforced,
    boolean idlesByDesign) {
  public static final Plan UNKNOWN = new Plan(null, null, false, false);
}
