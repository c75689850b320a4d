package dev.benchstream.schemas.verdict;

import dev.benchstream.schemas.text.Word;
import java.util.Collection;
import java.util.stream.Stream;

/** The word of a verdict, with the exit code that it gives a command. */
public enum Ruling implements Word {
  PASS(0),
  IMPROVED(0),
  WAIVED(0),
  REGRESSION(1),
  INVALID(3),
  INCOMPLETE(3),
  SUSPECT(4),
  NO_BASELINE(4);

  private final int exitCode;

  Ruling(int exitCode) {
    this.exitCode = exitCode;
  }

  public int exitCode() {
    return exitCode;
  }

  /** The ruling that speaks for several. Nothing compared is never a pass. */
  public static Ruling worst(Collection<Ruling> rulings) {
    return Stream.of(REGRESSION, INVALID, INCOMPLETE, SUSPECT, NO_BASELINE, WAIVED, IMPROVED, PASS)
        .filter(rulings::contains)
        .findFirst()
        .orElse(NO_BASELINE);
  }
}
