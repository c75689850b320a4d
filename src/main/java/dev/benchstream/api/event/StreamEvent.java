package dev.benchstream.api.event;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.api.view.RunView;
import dev.benchstream.catalog.CatalogChange;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.verdict.Verdict;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An event, written once for all subscribers.
 *
 * @param topic null for a window, which has no position: it is never replayed
 * @param text its {@code event} and {@code data} lines
 */
record StreamEvent(
    @Nullable Topic topic,
    long position,
    List<String> clusters,
    List<String> models,
    Set<String> runs,
    String text) {

  private StreamEvent(
      @Nullable Topic topic,
      long position,
      @Nullable String cluster,
      @Nullable String model,
      Set<String> runs,
      String text) {
    this(
        topic,
        position,
        Stream.ofNullable(cluster).toList(),
        Stream.ofNullable(model).toList(),
        runs,
        text);
  }

  private record ProblemData(ProblemEvent.Type change, @JsonUnwrapped Problem problem) {}

  private record VerdictData(
      @JsonUnwrapped Verdict verdict, @Nullable String cluster, @Nullable String model) {}

  private record IncidentData(IncidentEvent.Type change, @JsonUnwrapped Incident incident) {}

  /** JSON holds no line break, so users' text cannot start a field of its own. */
  static String text(String name, Object data) {
    return "event: " + name + "\ndata: " + Json.write(data) + "\n\n";
  }

  static StreamEvent of(Window window) {
    return new StreamEvent(
        null, 0, window.cluster(), window.model(), Set.of(window.run()), text("window", window));
  }

  /** Jobs and workers are not replayed either: their lists are short. */
  static StreamEvent of(Job job) {
    return new StreamEvent(
        null,
        0,
        job.order().cluster(),
        job.order().points().get(0).identity().get("model"),
        Set.of(),
        text("job", job));
  }

  static StreamEvent of(Worker worker) {
    return new StreamEvent(null, 0, worker.cluster(), null, Set.of(), text("worker", worker));
  }

  /** Only a sign that lists have changed, since a request may become thousands of decisions. */
  static StreamEvent of(Decision first) {
    return new StreamEvent(
        null, 0, List.of(), List.of(), Set.of(), text("decision", Map.of("id", first.id())));
  }

  static StreamEvent of(CatalogChange.News news) {
    if (news instanceof CatalogChange.RunStored stored) {
      Run run = stored.run();
      return new StreamEvent(
          news.topic(),
          news.position(),
          run.cluster(),
          run.workload().model(),
          Set.of(run.id()),
          text("run", RunView.of(new StoredRun(run, stored.series(), null))));
    }
    if (news instanceof CatalogChange.Judged judged) {
      return new StreamEvent(
          news.topic(),
          news.position(),
          judged.cluster(),
          judged.model(),
          Set.of(judged.verdict().run()),
          text("verdict", new VerdictData(judged.verdict(), judged.cluster(), judged.model())));
    }
    if (news instanceof CatalogChange.Announced announced) {
      return of(announced.position(), announced.problemEvent());
    }
    IncidentEvent event = ((CatalogChange.IncidentChanged) news).event();
    Incident incident = event.incident();
    Set<String> runs =
        Stream.of(incident.firstBad(), incident.confirmedBy(), incident.closedBy())
            .filter(Objects::nonNull)
            .map(Incident.RunRef::run)
            .collect(Collectors.toSet());
    return new StreamEvent(
        news.topic(),
        news.position(),
        incident.cluster(),
        incident.model(),
        runs,
        text("incident", new IncidentData(event.type(), incident)));
  }

  private static StreamEvent of(long position, ProblemEvent problemEvent) {
    // The others are no events, but move the subscriber's place.
    return problemEvent.subject() instanceof Problem problem
        ? new StreamEvent(
            Topic.PROBLEMS,
            position,
            problem.clusters(),
            problem.models(),
            Set.of(problem.firstBad().run()),
            text("problem", new ProblemData(problemEvent.type(), problem)))
        : new StreamEvent(Topic.PROBLEMS, position, List.of(), List.of(), Set.of(), "\n");
  }

  /** No values for a field let all through. */
  record Filter(List<String> clusters, List<String> models, List<String> runs)
      implements Predicate<StreamEvent> {
    @Override
    public boolean test(StreamEvent event) {
      return admits(clusters, event.clusters)
          && admits(models, event.models)
          && admits(runs, event.runs);
    }

    private static boolean admits(List<String> wanted, Collection<String> values) {
      return wanted.isEmpty() || !Collections.disjoint(wanted, values);
    }
  }
}
