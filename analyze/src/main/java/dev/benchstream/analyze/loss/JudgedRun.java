package dev.benchstream.analyze.loss;

import dev.benchstream.schemas.run.Run;
import org.jspecify.annotations.Nullable;

/**
 * A run with its judgement.
 *
 * @param counted it may move the level: it is not excluded, of a pull request or of an older commit
 * @param open the open episode after this run
 */
public record JudgedRun(Run run, Assessment assessment, boolean counted, @Nullable Episode open) {}
