package dev.benchstream.schemas.job;

import org.jspecify.annotations.Nullable;

/**
 * A record of the jobs topic: a job after a change.
 *
 * @param measurement the run of a search that brought the change about
 */
public record JobEvent(Job job, @Nullable Measurement measurement) {}
