package dev.benchstream.api.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.access.Grant;
import dev.benchstream.analyze.compare.Compare;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.api.view.LearnedHistory;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.Lane;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.report.SignOff;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Difference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Holds two selections of stored runs against each other. */
public final class CompareRoutes {
  private static final int MOST_CHOICES = 200;

  private final Catalog catalog;
  private final Links links;

  private record Answer(
      @JsonUnwrapped ComparisonReport report,
      CompareSide.Summary baseline,
      CompareSide.Summary candidate,
      Set<String> ignored) {}

  public CompareRoutes(Catalog catalog, Links links) {
    this.links = links;
    this.catalog = catalog;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/api/v1/compare", Grant.Need.READ, Lane.SLOW, this::compare),
        Route.get("/api/v1/labels", Grant.Need.READ, this::labels));
  }

  private Reply labels(Call call) {
    String name = call.allowing("name").query("name");
    return Reply.json(
        catalog.read(
            snapshot ->
                Map.of(
                    "names",
                    snapshot.selection().labelNames(MOST_CHOICES),
                    "values",
                    name == null
                        ? List.of()
                        : snapshot.selection().labelValues(name, MOST_CHOICES))));
  }

  private Reply compare(Call call) {
    call.allowing(
        "baseline",
        "candidate",
        "scope",
        "ignore",
        "since",
        "until",
        "allow_missing",
        "gpu_hour_cost",
        "format");
    String format = Objects.requireNonNullElse(call.query("format"), "json");
    if (!format.matches("json|markdown")) {
      throw new UserError("format must be json or markdown");
    }
    Answer answer = catalog.read(ReaderPool.SLOW, snapshot -> answer(call, snapshot));
    return format.equals("json")
        ? Reply.json(answer)
        : Reply.of(
            "text/markdown; charset=utf-8",
            SignOff.of(answer.report, Json.tree(answer)).markdown().getBytes(UTF_8));
  }

  private Answer answer(Call call, Snapshot snapshot) {
    LearnedHistory history = new LearnedHistory(snapshot);
    CompareSide before = CompareSide.read("baseline", call, snapshot, history);
    CompareSide after = CompareSide.read("candidate", call, snapshot, history);
    if (before.sharesRunsWith(after)) {
      throw new UserError(
          "the baseline and the candidate share runs; choose sides that differ in a label, a cluster or a run");
    }
    Set<String> ignored = ignored(call, before.selector(), after.selector(), snapshot.policy());
    ComparisonReport report =
        new Compare(snapshot.policy().pricedAt(call.query("gpu_hour_cost")), ignored, history)
            .judge(before.runs(), after.runs());
    ComparisonReport.IfMissing ifMissing =
        call.flag("allow_missing")
            ? ComparisonReport.IfMissing.NOTHING
            : ComparisonReport.IfMissing.NO_PASS;
    return new Answer(
        report
            .lacking(report.missing(), ifMissing)
            .noting(before.notes())
            .noting(after.notes())
            .linked(links, after.runs()),
        before.summary(),
        after.summary(),
        ignored);
  }

  /** Those that were asked for, and those in which the two sides were chosen to differ. */
  private static Set<String> ignored(Call call, Selector before, Selector after, Policy policy) {
    Set<String> ignored = new TreeSet<>();
    call.queries("ignore")
        .forEach(
            fields ->
                Arrays.stream(fields.split(","))
                    .map(String::strip)
                    .filter(field -> !field.isEmpty())
                    .forEach(ignored::add));
    for (Difference named : Difference.between(before.terms(), after.terms())) {
      String field = named.field();
      if (named.before() == null || named.after() == null) {
        continue;
      }
      if (field.equals("run") || field.equals("series")) {
        ignored.add("cluster");
      } else if (!Set.of("branch", "tool").contains(field) && policy.isSeriesField(field)) {
        ignored.add(field);
      }
    }
    return ignored;
  }
}
