package dev.benchstream.alert.message;

import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.owner.Ownership;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.problem.Delivery.Standing;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.problem.Reruns;
import dev.benchstream.schemas.problem.RunMark;
import dev.benchstream.schemas.problem.Silence;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A made-up regression, in the records of a real one, for {@code alerts test}. */
public record SampleProblem(String id, Instant now, URI dashboard) {
  private static final String SUMMARY = "only a test, sent by 'benchstream alerts test'";
  private static final double LOSS_PERCENT = 10;
  private static final Series SERIES =
      new Series(
          "test",
          "test",
          "Test of an alert channel",
          "benchstream-test",
          null,
          "benchstream",
          Map.of("model", "test"));
  private static final Comparison WORST =
      new Comparison(
          new Figure(Metric.OUTPUT_TOKEN_THROUGHPUT, Stat.AVG),
          "tokens/sec",
          900,
          1000.0,
          -LOSS_PERCENT,
          1.0,
          null,
          Comparison.Direction.WORSE,
          Ruling.REGRESSION);

  /** Its opening and, for all but reruns, its end. */
  public List<Notification> notifications(EventKind kind) {
    return kind == EventKind.RERUN
        ? List.of(notification(kind, true))
        : List.of(notification(kind, true), notification(kind, false));
  }

  private Notification notification(EventKind kind, boolean open) {
    ProblemEvent.Type change = open ? ProblemEvent.Type.OPENED : ProblemEvent.Type.RESOLVED;
    String eventId = Ids.of(id, kind.word(), change.word());
    String subject = "test-" + Ids.of(id, "subject");
    Incident incident = incident(open);
    ProblemReport problem = problemOf(subject, incident, SERIES, List.of());
    Silence silence =
        new Silence(subject, SERIES.cluster(), List.of(new Silence.Silent(SERIES, "test", now)));
    Reruns reruns = reruns(subject);
    Announcement words =
        switch (kind) {
          case INCIDENT ->
              new IncidentReport(
                      incident,
                      List.of(),
                      List.of(problem.problem().id()),
                      null,
                      Symptoms.NONE,
                      List.of())
                  .announcement(change, false, dashboard);
          case PROBLEM -> Announcement.of(change, problem, false, dashboard);
          case SILENCE -> Announcement.of(change, silence, dashboard);
          case RERUN -> Announcement.of(reruns, dashboard);
        };
    IncidentEvent.Type type = open ? IncidentEvent.Type.OPENED : IncidentEvent.Type.RESOLVED;
    AlertEvent event =
        kind == EventKind.INCIDENT
            ? new AlertEvent.OfIncident(
                0, new IncidentEvent(eventId, type, false, false, now, incident))
            : new AlertEvent.OfProblem(
                0,
                new ProblemEvent(
                    eventId,
                    change,
                    false,
                    now,
                    kind == EventKind.PROBLEM
                        ? problem.problem()
                        : kind == EventKind.SILENCE ? silence : reruns));
    return new Notification(event, change, open ? Standing.OVER : Standing.OPEN, now, words);
  }

  private Incident incident(boolean open) {
    Incident.RunRef bad = new Incident.RunRef("test", now, "2222222");
    return new Incident(
        "test-" + id,
        SERIES.id(),
        SERIES.name(),
        SERIES.cluster(),
        "test",
        SERIES.fields(),
        open ? Incident.State.OPEN : Incident.State.RESOLVED,
        SUMMARY,
        Incident.Shape.OVERALL,
        LOSS_PERCENT,
        List.of(WORST),
        new Incident.RunRef("test", now.minusSeconds(3600), "1111111"),
        bad,
        bad,
        null,
        List.of(),
        null);
  }

  /** The problem that has this incident alone. */
  public static ProblemReport problemOf(
      String id, Incident incident, Series series, List<Link> links) {
    RunMark good = incident.lastGood() == null ? null : markOf(incident.lastGood());
    RunMark bad = markOf(incident.firstBad());
    Loss loss =
        new Loss(
            Loss.idOf(incident.id(), 0),
            series.id(),
            series,
            good,
            bad,
            bad.time(),
            null,
            null,
            incident.state(),
            false,
            false,
            WORST,
            incident.shape(),
            incident.changes(),
            incident.waiver(),
            true,
            null,
            false,
            null,
            null,
            List.of(WORST),
            List.of(),
            null,
            false);
    Problem problem =
        new Problem(
            id,
            Problem.State.valueOf(incident.state().name()),
            false,
            incident.waiver() != null,
            null,
            List.of(loss.id()),
            1,
            List.of(series.cluster()),
            Stream.ofNullable(incident.model()).toList(),
            good,
            bad,
            incident.severityPercent(),
            incident.summary(),
            List.of(),
            null);
    return new ProblemReport(
        problem,
        List.of(loss),
        Diagnosis.of(List.of(loss), List.of(), null),
        List.of(),
        Symptoms.NONE,
        List.of(),
        links,
        Ownership.NONE,
        null);
  }

  private static RunMark markOf(Incident.RunRef run) {
    return new RunMark(run.run(), run.time(), run.commit(), null, null);
  }

  private Reruns reruns(String subject) {
    return new Reruns(
        subject,
        SERIES.cluster(),
        null,
        List.of(
            new Reruns.Rerun(
                SERIES.id(),
                SERIES.name(),
                SERIES.cluster(),
                null,
                SERIES.fields(),
                "test",
                now,
                null,
                SUMMARY)));
  }
}
