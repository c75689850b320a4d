package dev.benchstream.schemas.avro;

import dev.benchstream.schemas.text.Word;
import java.util.Arrays;
import java.util.List;

/** The Kafka topics. A topic's full name is a prefix and its {@link #word}. */
public enum Topic implements Word {
  RAW,
  REQUESTS,
  WINDOWS,
  REJECTED,
  WORKERS,
  /** Made only by a restore, which says here that it has begun and that it has ended. */
  RESTORES,
  RUNS,
  DECISIONS,
  VERDICTS,
  SERIES,
  INCIDENTS,
  LOSSES,
  PROBLEMS,
  REGROUPINGS,
  CORRECTIONS,
  BISECTIONS,
  DELIVERIES,
  JOBS;

  public static final String DEFAULT_PREFIX = "benchstream.";

  /** Those that a server creates and uses. Only format 2 wrote regroupings and corrections. */
  public static List<Topic> inUse() {
    return Arrays.stream(values())
        .filter(topic -> topic != RESTORES && topic != REGROUPINGS && topic != CORRECTIONS)
        .toList();
  }

  /** History is kept for ever, in one partition, so that every reader sees one order. */
  public boolean isHistory() {
    return compareTo(RUNS) >= 0;
  }
}
