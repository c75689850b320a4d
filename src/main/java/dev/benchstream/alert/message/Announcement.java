package dev.benchstream.alert.message;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.owner.Ownership;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.problem.Reruns;
import dev.benchstream.schemas.problem.RunMark;
import dev.benchstream.schemas.problem.Silence;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Series;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The words of a notification, as plain text.
 *
 * @param news what happened, in a word or two
 * @param place the series that it is about
 * @param details the lines that lead a person to the cause
 * @param links to commits, the CI job and a ticket
 * @param fields those that all its series share
 * @param problem the one that it is, or is part of
 * @param link its page on the dashboard
 * @param data what a program is given
 */
public record Announcement(
    String news,
    String place,
    String summary,
    List<String> details,
    List<Link> links,
    Map<String, String> fields,
    @Nullable String problem,
    URI link,
    Object data) {

  private static final int MOST_MEMBERS = 4;

  public Announcement {
    place = Clipping.bounded(place);
    summary = Clipping.bounded(summary);
    details = details.stream().map(Clipping::bounded).toList();
  }

  public static Announcement of(
      ProblemEvent.Type change, ProblemReport report, boolean wasWaived, URI dashboard) {
    Problem problem = report.problem();
    Diagnosis diagnosis = report.diagnosis();
    List<String> details = new ArrayList<>();
    boolean ofNode = !problem.nodes().isEmpty();
    if (!ofNode) {
      details.add("Range: " + ProblemReport.rangeOf(problem.lastGood(), problem.firstBad()));
    }
    Optional.ofNullable(diagnosis.rerun()).map(Wording::sentence).ifPresent(details::add);
    BisectResult search = problem.bisection();
    if (search != null) {
      details.add(0, "Bisected in " + Text.count(search.runs(), "run") + ": " + search.finding());
      Optional.ofNullable(search.loss())
          .ifPresent(loss -> details.add(1, "From that commit on, " + Wording.describe(loss)));
    }
    if (problem.state().active()) {
      details.add(diagnosis.pointer());
      details.addAll(report.symptoms().lines(Clipping.MOST_SYMPTOMS));
      if (!ofNode) {
        details.addAll(context(report));
      }
    } else if (!ofNode) {
      report.members().stream()
          .flatMap(loss -> Stream.ofNullable(loss.goodAgain()))
          .max(Comparator.comparing(RunMark::time))
          .ifPresent(run -> details.add("Good again: " + ProblemReport.rangeOf(null, run)));
    }
    Optional.ofNullable(report.cost()).ifPresent(cost -> details.add("Cost: " + cost.summary()));
    Ownership whose = report.ownership();
    // A ticket that has a link gets its line among the links.
    boolean linked = report.links().stream().anyMatch(link -> link.text().equals(whose.ticket()));
    new Ownership(whose.teams(), whose.assignee(), linked ? null : whose.ticket())
        .describe((title, text) -> details.add(title + ": " + text));
    report.waivers().forEach(waiver -> details.add("Covered by " + waiver));
    details.add(
        "More: benchstream explain "
            + Objects.requireNonNullElse(problem.mergedInto(), problem.id()));
    return new Announcement(
        newsOf(change, problem, wasWaived),
        diagnosis.scope(),
        (problem.state().active() ? "" : "was: ") + problem.summary(),
        details,
        Stream.concat(
                report.links().stream().filter(link -> link.text().equals(problem.culprit())),
                Link.brief(report.links()).stream())
            .distinct()
            .toList(),
        diagnosis.common(),
        problem.id(),
        Urls.ofPage(
            dashboard,
            "problems/" + Objects.requireNonNullElse(problem.mergedInto(), problem.id())),
        report.abridged());
  }

  private static List<String> context(ProblemReport report) {
    Diagnosis diagnosis = report.diagnosis();
    List<String> lines = new ArrayList<>();
    if (diagnosis.spared() != null) {
      lines.add("Did not move: " + diagnosis.spared());
    }
    List<String> changes =
        diagnosis.changes().stream()
            .filter(d -> !RunLabels.NAMING.contains(d.field()))
            .map(Difference::toString)
            .toList();
    if (!changes.isEmpty()) {
      lines.add("What else changed: " + Clipping.some(changes));
    }
    // Each series that is still regressed, by its worst loss.
    Set<String> listed = new HashSet<>();
    List<Loss> members =
        report.members().stream()
            .filter(loss -> loss.state().active() && listed.add(loss.series().id()))
            .toList();
    if (members.size() > 1) {
      members.stream()
          .limit(MOST_MEMBERS)
          .forEach(
              loss ->
                  lines.add(
                      "• "
                          + Diagnosis.describe(List.of(loss.series()))
                          + ": "
                          + Wording.describe(loss)));
    }
    if (members.size() > MOST_MEMBERS) {
      lines.add("• and " + (members.size() - MOST_MEMBERS) + " more");
    }
    return lines;
  }

  private static String newsOf(ProblemEvent.Type type, Problem problem, boolean wasWaived) {
    return switch (problem.state()) {
      case OPEN, ACKNOWLEDGED ->
          switch (type) {
            case UPDATED -> "Regression has grown";
            case WAIVED -> "Waived";
            case BISECTED -> problem.culprit() != null ? "Culprit found" : "Bisected";
            case ACKNOWLEDGED -> "Acknowledged";
            case RESOLVED -> "No longer about this channel's series";
            case OPENED -> wasWaived ? "Regression, no longer waived" : "Regression";
          };
      case RESOLVED -> problem.oneOff() ? "Resolved, a one-off" : "Resolved";
      case ACCEPTED -> "Accepted as the new level";
      case SUPERSEDED ->
          !problem.nodes().isEmpty()
              ? "Withdrawn, since the node has left its pool"
              : "Withdrawn, since its runs were judged again or its series retired";
      case MERGED -> "Merged into problem " + problem.mergedInto();
    };
  }

  public static Announcement of(ProblemEvent.Type change, Silence silence, URI dashboard) {
    List<Series> series = silence.series().stream().map(Silence.Silent::series).toList();
    Instant last =
        Collections.max(silence.series().stream().map(Silence.Silent::lastTime).toList());
    boolean over = change == ProblemEvent.Type.RESOLVED;
    return new Announcement(
        over ? "No longer silent" : "Silent",
        Diagnosis.describe(series),
        over
            ? "each has reported again or been retired"
            : "no run since " + last.truncatedTo(ChronoUnit.SECONDS),
        over
            ? List.of()
            : List.of("Check the job that runs it, or retire what is not meant to report again."),
        List.of(),
        Map.of("cluster", silence.cluster()),
        null,
        Urls.ofPage(dashboard, "fleet"),
        silence);
  }

  public static Announcement of(Reruns wanted, URI dashboard) {
    return new Announcement(
        "Rerun wanted",
        wanted.reruns().size() + " series on " + wanted.cluster(),
        wanted.reruns().get(0).reason(),
        List.of(),
        List.of(),
        Map.of("cluster", wanted.cluster()),
        null,
        Urls.ofPage(dashboard, "runs/" + wanted.reruns().get(0).run()),
        wanted);
  }

  /** One line, of fewer than 1,000 characters. */
  public String headline() {
    return news + ": " + place + ": " + summary;
  }

  /** The details and then the links. */
  public List<String> lines() {
    return Stream.concat(details.stream(), links.stream().map(Link::line)).toList();
  }
}
