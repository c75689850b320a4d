package dev.benchstream.analyze.loss;

import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the stored incident or loss that each new one continues, so that ids survive re-judging.
 */
final class IdMatching {
  /** From the surest sign of being the same regression to the weakest. */
  private static final List<BiPredicate<Episode, IncidentHistory>> SIGNS =
      List.of(
          (episode, stored) ->
              bothOpen(episode, stored) && episode.spans(stored.latest().confirmedBy().time()),
          (episode, stored) -> !isSuperseded(stored) && sameConfirmation(episode, stored),
          (episode, stored) -> stored.isOpen() && overlap(episode, stored.latest()),
          (episode, stored) -> !isSuperseded(stored) && overlap(episode, stored.latest()),
          IdMatching::bothOpen,
          (episode, stored) -> overlap(episode, stored.latest()));

  private IdMatching() {}

  /** A history for each episode, in their order; an empty one where the episode is new. */
  static List<IncidentHistory> of(
      Series series, List<Episode> episodes, List<IncidentHistory> stored) {
    List<IncidentHistory> free = new ArrayList<>(stored);
    Map<Integer, IncidentHistory> matched = new HashMap<>();
    for (BiPredicate<Episode, IncidentHistory> sign : SIGNS) {
      for (int i = 0; i < episodes.size(); i++) {
        Episode episode = episodes.get(i);
        Optional<IncidentHistory> found =
            matched.containsKey(i)
                ? Optional.empty()
                : free.stream().filter(history -> sign.test(episode, history)).findFirst();
        if (found.isPresent()) {
          matched.put(i, found.get());
          free.remove(found.get());
        }
      }
    }
    Set<String> taken = stored.stream().map(IncidentHistory::id).collect(Collectors.toSet());
    return IntStream.range(0, episodes.size())
        .mapToObj(
            i ->
                Objects.requireNonNullElseGet(
                    matched.get(i),
                    () -> new IncidentHistory(newId(series, episodes.get(i), taken))))
        .toList();
  }

  /** An id for each of an incident's losses. One that has vanished leaves its id to no other. */
  static List<String> ofLosses(String incident, List<LossStep> steps, Collection<Loss> stored) {
    List<Loss> own =
        stored.stream()
            .filter(loss -> loss.incident().equals(incident))
            .sorted(Comparator.comparing(IdMatching::hasVanished).thenComparing(Loss::id))
            .toList();
    Map<Integer, String> ids = new HashMap<>();
    for (int nth = 0; nth < steps.size(); nth++) {
      Loss.Span span = steps.get(nth).span();
      Optional<String> same =
          own.stream()
              .filter(loss -> span.continues(loss.place()))
              .map(Loss::id)
              .filter(id -> !ids.containsValue(id))
              .findFirst();
      if (same.isPresent()) {
        ids.put(nth, same.get());
      }
    }
    Set<String> vanished =
        own.stream().filter(IdMatching::hasVanished).map(Loss::id).collect(Collectors.toSet());
    for (int nth = 0; nth < steps.size(); nth++) {
      for (int number = nth; !ids.containsKey(nth); number++) {
        String id = Loss.idOf(incident, number);
        if (!ids.containsValue(id) && !vanished.contains(id)) {
          ids.put(nth, id);
        }
      }
    }
    return List.copyOf(new TreeMap<>(ids).values());
  }

  private static boolean hasVanished(Loss loss) {
    return loss.state() == Incident.State.SUPERSEDED && !loss.retired();
  }

  // The plain id is taken if an incident that was first confirmed by this run has moved elsewhere.
  private static String newId(Series series, Episode episode, Set<String> taken) {
    String id = Ids.of("incident", series.id(), episode.confirmedBy().id());
    while (taken.contains(id)) {
      id = Ids.of("incident", id);
    }
    return id;
  }

  private static boolean bothOpen(Episode episode, IncidentHistory stored) {
    return episode.state().active() && stored.isOpen() && stored.latest().state().active();
  }

  private static boolean isSuperseded(IncidentHistory stored) {
    return stored.latest().state() == Incident.State.SUPERSEDED;
  }

  private static boolean sameConfirmation(Episode episode, IncidentHistory stored) {
    return episode.confirmedBy().id().equals(stored.latest().confirmedBy().run());
  }

  private static boolean overlap(Episode episode, Incident stored) {
    Instant end = Objects.requireNonNullElse(stored.closedBy(), stored.confirmedBy()).time();
    Instant onset = episode.firstBad().time();
    return episode.spans(stored.firstBad().time())
        || (!onset.isBefore(stored.firstBad().time()) && !onset.isAfter(end));
  }
}
