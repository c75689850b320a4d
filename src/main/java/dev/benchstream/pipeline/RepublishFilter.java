package dev.benchstream.pipeline;

import dev.benchstream.analyze.aggregate.Copies;
import dev.benchstream.analyze.aggregate.OffsetRange;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.RunQueries;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.schemas.run.Run;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells a result that adds nothing to history, so that publishing a whole results tree every night
 * does not grow a topic that is kept for ever.
 */
final class RepublishFilter {
  private static final int MOST_ON_THEIR_WAY = 1_000;

  private record Sent(String run, OffsetRange span, List<String> marks) {}

  private final Catalog catalog;
  private final String topicId;

  /** Results that the catalog may not have yet, oldest first. */
  private final Deque<Sent> onTheirWay = new ArrayDeque<>();

  RepublishFilter(Catalog catalog, String topicId) {
    this.catalog = catalog;
    this.topicId = topicId;
  }

  /** Whether the result must be sent; if so, the caller sends it. */
  boolean isNews(Run run, OffsetRange span) {
    boolean repeat =
        catalog.read(
            ReaderPool.AGGREGATE,
            snapshot -> isRepeat(snapshot.policy().admit(run), snapshot.runs()));
    if (!repeat) {
      onTheirWay.add(new Sent(run.id(), span, Copies.marks(run)));
    }
    return !repeat;
  }

  private boolean isRepeat(Run run, RunQueries runs) {
    Optional<Run> same =
        runs.span(run.id(), topicId)
            .flatMap(known -> runs.get(run.id()))
            .map(StoredRun::run)
            .filter(
                stored ->
                    stored.provenance().finished()
                        && Copies.merge(stored, Copies.withWhatWasGiven(stored, run))
                            .equals(stored));
    if (same.isEmpty()) {
      return false;
    }
    // Another form of the run that is still on its way would change what is stored.
    Set<String> marks = new HashSet<>(Copies.marks(run));
    marks.addAll(Copies.marks(same.get()));
    return onTheirWay.stream()
        .allMatch(sent -> Collections.disjoint(sent.marks(), marks) || isStored(sent, runs));
  }

  void forgetStored() {
    // They are stored in order, so one before a stored one was refused, and will never be.
    if (!onTheirWay.isEmpty() && isStored(onTheirWay.getLast())) {
      onTheirWay.clear();
    }
    while (!onTheirWay.isEmpty() && isStored(onTheirWay.getFirst())) {
      onTheirWay.removeFirst();
    }
  }

  private boolean isStored(Sent sent) {
    return catalog.read(ReaderPool.AGGREGATE, snapshot -> isStored(sent, snapshot.runs()));
  }

  /** Whether the catalog should be given time before more results are made. */
  boolean isFarAhead() {
    return onTheirWay.size() > MOST_ON_THEIR_WAY;
  }

  private boolean isStored(Sent sent, RunQueries runs) {
    return runs.span(sent.run(), topicId)
        .filter(
            stored ->
                stored.partition() != sent.span().partition()
                    || stored.last() >= sent.span().last())
        .isPresent();
  }
}
