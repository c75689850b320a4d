package dev.benchstream.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import dev.benchstream.analyze.clue.Onset;
import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What leads from a loss to its cause: symptoms, bisections and links. */
public final class LeadQueries {
  private static final int MOST_BISECTIONS = 10;
  private static final int FEW_RUNS = 5;
  private static final String RUNS =
      "SELECT r.id, json_array(r.position, r.commit_label, r.node, l.position) FROM runs r LEFT JOIN latest_verdicts l ON l.run = r.id"
          + " WHERE r.series = ? AND r.validity = 'valid' AND NOT r.pull_request";

  /** {@code version} changes when the run is completed, relabelled or judged anew. */
  private record Listed(String id, String version) {}

  private final Sql sql;
  private final Cache<String, Onset> onsets;

  public LeadQueries(Sql sql, Cache<String, Onset> onsets) {
    this.onsets = onsets;
    this.sql = sql;
  }

  /** At its onset. A later loss that worsened it has a problem of its own. */
  public Symptoms symptoms(Incident incident) {
    return sql.first(
            Sql.body(Codec.LOSSES),
            "SELECT body FROM losses WHERE incident = ? ORDER BY abs(time - ?), id LIMIT 1",
            incident.id(),
            incident.firstBad().time())
        .map(loss -> onset(loss).symptoms())
        .orElse(Symptoms.NONE);
  }

  Symptoms symptoms(List<Loss> worstFirst) {
    return Symptoms.shared(worstFirst, this::onset);
  }

  private Onset onset(Loss loss) {
    List<Listed> earlier =
        listed(" AND r.time <= ? ORDER BY r.time DESC, r.id DESC LIMIT ?", loss, Onset.RUNS_BEFORE);
    List<Listed> later =
        listed(" AND r.time > ? ORDER BY r.time, r.id LIMIT ?", loss, Onset.RUNS_AFTER);
    List<Listed> all = Stream.concat(earlier.stream(), later.stream()).toList();
    return onsets.get(
        Ids.of(loss.toString(), all.toString()),
        // Many series have neither telemetry nor slices, which a few runs are enough to show.
        same ->
            unexcluded(earlier.stream().limit(FEW_RUNS).toList()).stream().anyMatch(Onset::canShow)
                ? Onset.of(loss, unexcluded(all))
                : Onset.BLANK);
  }

  private List<Listed> listed(String rest, Loss loss, int limit) {
    return sql.list(
        row -> new Listed(row.getString(1), row.getString(2)),
        RUNS + rest,
        loss.series().id(),
        loss.confirmed(),
        limit);
  }

  private List<Run> unexcluded(List<Listed> runs) {
    Sql.Row<Optional<Run>> unlessExcluded =
        row -> {
          byte[] verdict = row.getBytes("verdict");
          return verdict != null && Codec.VERDICTS.decode(verdict).excluded()
              ? Optional.empty()
              : Optional.of(Codec.RUNS.decode(row.getBytes("body")));
        };
    return sql
        .list(
            unlessExcluded,
            "SELECT b.body, v.body AS verdict FROM run_bodies b LEFT JOIN latest_verdicts l ON l.run = b.id"
                + " LEFT JOIN verdicts v ON v.position = l.position WHERE b.id IN (SELECT value FROM json_each(?))",
            Json.write(runs.stream().map(Listed::id).toList()))
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** The latest first. */
  List<BisectResult> bisections(List<String> problems) {
    return sql.list(
        Sql.body(Codec.BISECTIONS),
        "SELECT body FROM bisections WHERE problem IN (SELECT value FROM json_each(?)) ORDER BY position DESC LIMIT ?",
        Json.write(problems),
        MOST_BISECTIONS);
  }

  public List<Link> links(Incident incident, Links templates) {
    List<Link> links =
        new ArrayList<>(
            templates.ofRange(
                incident.lastGood() == null ? null : incident.lastGood().commit(),
                incident.firstBad().commit(),
                fieldsOf(incident.firstBad().run())));
    links.addAll(tickets(Stream.ofNullable(incident.waiver()), templates));
    return links;
  }

  /** The range and its ends, the job of the first bad run, culprits, and waivers' tickets. */
  List<Link> links(
      Problem problem, List<Loss> losses, List<BisectResult> bisections, Links templates) {
    Map<String, String> fields = fieldsOf(problem.firstBad().run());
    return Stream.of(
            range(problem, templates).stream(),
            bisections.stream()
                .flatMap(one -> Stream.ofNullable(one.culprit()))
                .flatMap(commit -> templates.ofCommit(commit, fields).stream()),
            tickets(losses.stream().flatMap(loss -> Stream.ofNullable(loss.waiver())), templates)
                .stream())
        .flatMap(links -> links)
        .distinct()
        .toList();
  }

  public List<Link> range(Problem problem, Links templates) {
    String good = problem.lastGood() == null ? null : problem.lastGood().commit();
    return templates.ofRange(good, problem.firstBad().commit(), fieldsOf(problem.firstBad().run()));
  }

  private List<Link> tickets(Stream<String> waivers, Links templates) {
    return waivers
        .distinct()
        .flatMap(id -> new DecisionQueries(sql).get(id).flatMap(templates::ofDecision).stream())
        .toList();
  }

  private Map<String, String> fieldsOf(String run) {
    return sql.first(Sql.body(Codec.RUNS), "SELECT body FROM run_bodies WHERE id = ?", run)
        .map(Run::fields)
        .orElse(Map.of());
  }
}
