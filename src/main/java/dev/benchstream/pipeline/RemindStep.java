package dev.benchstream.pipeline;

import dev.benchstream.catalog.AwaitedRunQueries;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.problem.Reruns;
import dev.benchstream.schemas.problem.Silence;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells of runs that have yet to come: asks for reruns, and reports series that have gone silent.
 */
final class RemindStep {
  private static final Duration INTERVAL = Duration.ofSeconds(15);

  /** A sweep's next points may settle a doubt by themselves. */
  private static final Duration SWEEP_PAUSE = Duration.ofMinutes(10);

  /** A night's series fall due over the hours that their runs took, and are told together. */
  private static final Duration SAME_NIGHT = Duration.ofHours(12);

  /** After an outage, the runs that seem overdue may be waiting in Kafka. */
  private static final Duration BACKLOG = Duration.ofMinutes(10);

  private final Wiring wiring;
  private final Instant backlogRead;
  private Instant next = Instant.MIN;

  RemindStep(Wiring wiring) {
    this.wiring = wiring;
    backlogRead = wiring.clock().instant().plus(BACKLOG);
  }

  boolean isDue() {
    return !wiring.clock().instant().isBefore(next);
  }

  /** The catalog has all that was sent before. */
  List<Outgoing> next() {
    Instant now = wiring.clock().instant();
    next = now.plus(INTERVAL);
    return wiring
        .catalog()
        .read(
            ReaderPool.JUDGE,
            catalog -> {
              AwaitedRunQueries stored = catalog.awaited();
              Map<String, String> stamp = catalog.stamp();
              return Stream.of(
                      reruns(stored, now), silences(stored, now), endsOfSilences(stored, now))
                  .flatMap(problemEvents -> problemEvents)
                  .map(
                      problemEvent ->
                          Outgoing.of(
                              Codec.PROBLEMS, problemEvent.subject().id(), problemEvent, stamp))
                  .toList();
            });
  }

  private static Stream<ProblemEvent> reruns(AwaitedRunQueries stored, Instant now) {
    return groups(
            stored.rerunsToAskFor(now, now.minus(SWEEP_PAUSE)),
            rerun -> Arrays.asList(rerun.cluster(), Commits.keyOrNull(rerun.commit())))
        .map(
            wanted -> {
              Reruns.Rerun first = wanted.get(0);
              Reruns reruns =
                  new Reruns(
                      Ids.of("reruns", first.run()), first.cluster(), first.commit(), wanted);
              return problemEvent(ProblemEvent.Type.OPENED, reruns, now);
            });
  }

  private Stream<ProblemEvent> silences(AwaitedRunQueries stored, Instant now) {
    if (now.isBefore(backlogRead)) {
      return Stream.empty();
    }
    return groups(
            stored.overdue(now.plus(SAME_NIGHT)), overdue -> overdue.silent().series().cluster())
        .filter(cluster -> cluster.get(0).deadline().isBefore(now))
        .map(
            cluster -> {
              List<Silence.Silent> series =
                  cluster.stream().map(AwaitedRunQueries.Overdue::silent).toList();
              Silence.Silent first = series.get(0);
              Silence silence =
                  new Silence(Ids.of("silence", first.lastRun()), first.series().cluster(), series);
              return problemEvent(ProblemEvent.Type.OPENED, silence, now);
            });
  }

  private static Stream<ProblemEvent> endsOfSilences(AwaitedRunQueries stored, Instant now) {
    return stored.silences().stream()
        .map(opening -> (Silence) opening.subject())
        .filter(stored::isOver)
        .map(silence -> problemEvent(ProblemEvent.Type.RESOLVED, silence, now));
  }

  private static <T> Stream<List<T>> groups(List<T> items, Function<T, Object> key) {
    return items.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream();
  }

  private static ProblemEvent problemEvent(
      ProblemEvent.Type type, ProblemEvent.Subject subject, Instant now) {
    return new ProblemEvent(
        Ids.of("bulletin", subject.id(), type.word()), type, false, now, subject);
  }
}
