package dev.benchstream.analyze.detect;

import dev.benchstream.schemas.run.Run;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Where and when one build measured one series. All its figures share this. */
public final class Reading implements Serializable {
  private static final long serialVersionUID = 1;

  private final Run run;
  private final long build;
  private final @Nullable String node;
  private Offset offset;

  /**
   * @param run stands for all the build's repeats
   * @param build counts the sweep's builds
   */
  public Reading(Run run, long build, @Nullable String node, Offset offset) {
    this.run = run;
    this.build = build;
    this.node = node;
    this.offset = offset;
  }

  public Run run() {
    return run;
  }

  long build() {
    return build;
  }

  public @Nullable String node() {
    return node;
  }

  public Offset offset() {
    return offset;
  }

  /** Returns whether its offset has changed. */
  boolean relearn(Offset.Hindsight pool) {
    Offset learned = node == null ? null : pool.of(node, run.time());
    if (learned == null || learned.equals(offset)) {
      return false;
    }
    offset = learned;
    return true;
  }
}
