package dev.benchstream.alert;

import dev.benchstream.alert.message.SampleProblem;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds an incident and its events. */
final class TestIncident {
  static final Instant NOW = Instant.parse("2026-03-02T08:00:00Z");

  private final String id;
  private String name = "Qwen3-8B, concurrency 64";
  private String cluster = "east";
  private @Nullable String commit = "bad2222";
  private Instant onset = NOW.minusSeconds(7200);
  private Instant time = NOW;
  private double loss = 13;
  private @Nullable String waiver;
  private boolean quiet;
  private int events;

  TestIncident(String id) {
    this.id = id;
  }

  TestIncident named(String value) {
    name = value;
    return this;
  }

  TestIncident on(String value) {
    cluster = value;
    return this;
  }

  TestIncident commit(@Nullable String value) {
    commit = value;
    return this;
  }

  TestIncident onset(Instant value) {
    onset = value;
    return this;
  }

  TestIncident loss(double percent) {
    loss = percent;
    return this;
  }

  TestIncident waiver(@Nullable String value) {
    waiver = value;
    return this;
  }

  /** The time of the events made from here on. */
  TestIncident at(Instant value) {
    time = value;
    return this;
  }

  /** Makes the next event quiet. */
  TestIncident quietly() {
    quiet = true;
    return this;
  }

  IncidentEvent opened() {
    return event(IncidentEvent.Type.OPENED, Incident.State.OPEN);
  }

  IncidentEvent worsened() {
    return event(IncidentEvent.Type.WORSENED, Incident.State.OPEN);
  }

  IncidentEvent updated() {
    return event(IncidentEvent.Type.UPDATED, Incident.State.OPEN);
  }

  IncidentEvent acknowledged() {
    return event(IncidentEvent.Type.UPDATED, Incident.State.ACKNOWLEDGED);
  }

  IncidentEvent resolved() {
    return event(IncidentEvent.Type.RESOLVED, Incident.State.RESOLVED);
  }

  IncidentEvent superseded() {
    return event(IncidentEvent.Type.RESOLVED, Incident.State.SUPERSEDED);
  }

  static ProblemReport problemOf(Incident incident, List<Link> links) {
    Series series =
        new Series(
            incident.series(),
            "workload",
            incident.seriesName(),
            incident.cluster(),
            null,
            "aiperf",
            Map.of("model", "Qwen3-8B"));
    return SampleProblem.problemOf("p-" + incident.id(), incident, series, links);
  }

  private IncidentEvent event(IncidentEvent.Type type, Incident.State state) {
    Incident.RunRef firstBad = new Incident.RunRef("run-2", onset, commit);
    Incident incident =
        new Incident(
            id,
            "series-" + id,
            name,
            cluster,
            "Qwen3-8B",
            Map.of(
                "series",
                "series-" + id,
                "cluster",
                cluster,
                "model",
                "Qwen3-8B",
                "gpu.type",
                "H100"),
            state,
            "output throughput is " + Text.percent(loss) + " worse",
            Incident.Shape.DECODE,
            loss,
            List.of(),
            new Incident.RunRef("run-1", onset.minusSeconds(3600), "good111"),
            firstBad,
            firstBad,
            state == Incident.State.RESOLVED ? new Incident.RunRef("run-9", time, "fix3333") : null,
            List.of(new Difference("driver", "550", "560")),
            waiver);
    IncidentEvent event =
        new IncidentEvent(id + "-" + ++events, type, quiet, false, time, incident);
    quiet = false;
    return event;
  }
}
