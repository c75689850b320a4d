package dev.benchstream.catalog;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.aggregate.Copies;
import dev.benchstream.analyze.node.Visit;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.kafka.Message;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.upgrade.Upgrades;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Stores a run once, in its most complete form, however often and in whatever forms it comes. It is
 * listed as the standing corrections leave it, whether those came before it or after.
 */
final class RunFold {
  private final Sql sql;
  private final Policy policy;
  private final RunQueries stored;
  private final PublishedRuns published;
  private final Set<String> insertedSeries = new HashSet<>();

  RunFold(Sql sql, Policy policy) {
    this.sql = sql;
    this.policy = policy;
    stored = new RunQueries(sql);
    published = new PublishedRuns(sql);
  }

  Optional<CatalogChange> store(Run result, Message message) {
    if (isStale(result, message)) {
      return Optional.empty();
    }
    List<String> marks = Copies.marks(result);
    List<PublishedRuns.Form> forms = published.formsOf(result, marks);
    List<Run> earlier = forms.stream().map(PublishedRuns.Form::run).toList();
    // Before format 3 a result replaced the labels, and history must read as it did then.
    Run later =
        earlier.isEmpty() || Codec.RUNS.predates(3, requireNonNull(message.value()))
            ? result
            : Copies.withWhatWasGiven(earlier.get(earlier.size() - 1), result);
    Run merged =
        Stream.concat(earlier.stream(), Stream.of(later)).reduce(Copies::merge).orElseThrow();
    for (String mark : marks) {
      sql.update("INSERT OR IGNORE INTO marks VALUES (?, ?)", mark, merged.id());
    }
    boolean inherited = handOverCorrections(result.id(), merged.id());
    if (earlier.equals(List.of(merged))) {
      return inherited ? correctAll(List.of(merged.id()), message) : Optional.empty();
    }
    Set<String> affected = new HashSet<>();
    for (Run form : earlier) {
      unlist(form.id(), message, affected);
      if (!form.id().equals(merged.id())) {
        sql.update("UPDATE OR REPLACE marks SET run = ? WHERE run = ?", merged.id(), form.id());
        handOverCorrections(form.id(), merged.id());
      }
    }
    Instant arrived =
        forms.stream()
            .map(PublishedRuns.Form::arrived)
            .min(Comparator.naturalOrder())
            .orElse(message.time());
    Optional<Listed> listed =
        list(new PublishedRuns.Form(merged, message.offset(), arrived), message, affected);
    listed.ifPresent(one -> affected.add(one.series().id()));
    return Optional.of(
        listed
            .<CatalogChange>map(
                one ->
                    new CatalogChange.RunStored(
                        message.offset(), one.run().withProfile(null), one.series().id(), affected))
            .orElseGet(() -> new CatalogChange.Corrected(affected)));
  }

  /** Returns whether there were any. */
  private boolean handOverCorrections(String form, String successor) {
    return !form.equals(successor)
        && sql.update("UPDATE OR REPLACE corrected_runs SET run = ? WHERE run = ?", successor, form)
            > 0;
  }

  /** Takes the runs of a correction that has been stored at this position. */
  Optional<CatalogChange> correct(
      String decision, long position, List<String> runs, Message message) {
    for (String run : runs) {
      sql.update(
          "INSERT OR IGNORE INTO corrected_runs VALUES (?, ?)", stored.publishedId(run), position);
    }
    return correctAll(runsOf(decision), message);
  }

  /** Takes any decision's revocation, which may come before a correction that it names. */
  Optional<CatalogChange> revoke(String decision, Message message) {
    sql.update("INSERT OR IGNORE INTO revocations VALUES (?)", decision);
    return correctAll(runsOf(decision), message);
  }

  private List<String> runsOf(String correction) {
    return sql.list(
        Sql::text,
        "SELECT run FROM corrected_runs WHERE correction = (SELECT position FROM decisions WHERE id = ?)",
        correction);
  }

  private Optional<CatalogChange> correctAll(List<String> runs, Message message) {
    Set<String> affected = new HashSet<>();
    for (String id : runs) {
      // One that has yet to come is corrected when it does.
      published
          .get(id)
          .ifPresent(
              form -> {
                unlist(id, message, affected);
                list(form, message, affected)
                    .ifPresent(listed -> noteMove(listed, message, affected));
              });
    }
    return affected.isEmpty()
        ? Optional.empty()
        : Optional.of(new CatalogChange.Corrected(affected));
  }

  private record Listed(Run run, Series series) {}

  /**
   * Lists a run that is not listed now, and anew those of its copies that a correction bears on.
   */
  private Optional<Listed> list(PublishedRuns.Form form, Message message, Set<String> affected) {
    if (!published.isAnyCorrected(Copies.marks(form.run()))) {
      return list(form, new Corrected(List.of(form.run()), List.of()));
    }
    List<PublishedRuns.Form> others = published.copiesOf(form.run());
    List<Run> copies =
        Stream.concat(Stream.of(form), others.stream())
            .sorted(Comparator.comparingLong(PublishedRuns.Form::position))
            .map(PublishedRuns.Form::run)
            .toList();
    Corrected corrected = new Corrected(copies, published.correctionsOf(copies));
    for (PublishedRuns.Form other : others) {
      unlist(other.run().id(), message, affected);
      list(other, corrected).ifPresent(listed -> noteMove(listed, message, affected));
    }
    return list(form, corrected);
  }

  private Optional<Listed> list(PublishedRuns.Form form, Corrected corrected) {
    Optional<Run> run = corrected.listed(form.run().id());
    if (!run.equals(Optional.of(form.run()))) {
      published.setAside(form, corrected.presentId(form.run().id()));
    }
    Optional<Listed> listed = run.map(one -> new Listed(one, SeriesKeys.of(one, policy)));
    listed.ifPresent(one -> insert(one.run(), one.series(), form.position(), form.arrived()));
    return listed;
  }

  private void noteMove(Listed listed, Message message, Set<String> affected) {
    affected.add(listed.series().id());
    sql.update(
        "INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?)",
        message.topic(),
        message.offset(),
        Sweeps.idOf(listed.series()),
        listed.run().time(),
        listed.run().cluster(),
        Commits.keyOrNull(RunLabels.commit(listed.run())));
  }

  // A server that froze and came back may send a result that its successor has since overtaken.
  private boolean isStale(Run result, Message message) {
    Optional<String> span = RecordHeaders.spanOf(message);
    if (span.isEmpty()) {
      return false;
    }
    if (stored
        .spanText(result.id())
        .filter(known -> RecordHeaders.precedes(span.get(), known))
        .isPresent()) {
      return !result.provenance().finished()
          || published
              .get(stored.publishedId(result.id()))
              .filter(form -> form.run().provenance().finished())
              .isPresent();
    }
    sql.update("INSERT OR REPLACE INTO spans VALUES (?, ?)", result.id(), span.get());
    return false;
  }

  private void unlist(String id, Message message, Set<String> affected) {
    published.forget(id);
    Run run =
        sql.first(Sql.body(Codec.RUNS), "SELECT body FROM run_bodies WHERE id = ?", id)
            .orElse(null);
    if (run == null) {
      return;
    }
    Series series = SeriesKeys.of(run, policy);
    noteMove(new Listed(run, series), message, affected);
    new SeriesLabelIndex(sql).remove(series, run);
    sql.update("DELETE FROM runs WHERE id = ?", run.id());
    sql.update(
        "DELETE FROM visits WHERE cluster = ? AND time = ? AND run = ?",
        run.cluster(),
        run.time(),
        run.id());
    sql.update("DELETE FROM run_bodies WHERE id = ?", run.id());
    sql.update("DELETE FROM profiled_runs WHERE id = ?", run.id());
    run.labels()
        .forEach(
            (key, value) ->
                sql.update(
                    "DELETE FROM labels WHERE key = ? AND value = ? AND time = ? AND id = ?",
                    key,
                    value,
                    run.time(),
                    run.id()));
  }

  private void insert(Run run, Series series, long position, Instant arrived) {
    String model = series.identity().get("model");
    String sweep = Sweeps.idOf(series);
    sql.update(
        "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
        run.id(),
        position,
        run.time(),
        run.cluster(),
        model,
        series.id(),
        run.validity(),
        arrived,
        run.time().get(ChronoField.NANO_OF_SECOND),
        sweep,
        RunLabels.commit(run),
        RunLabels.node(run),
        SeriesKeys.isPullRequest(run),
        run.backfill(),
        Commits.keyOrNull(RunLabels.commit(run)),
        Json.write(new TreeSet<>(run.labels().keySet())));
    attachVerdict(run.id());
    sql.update(
        "INSERT INTO run_bodies VALUES (?, ?)", run.id(), Codec.RUNS.encode(run.withProfile(null)));
    Visit.of(series, sweep, Upgrades.dated(run, arrived))
        .ifPresent(
            visit ->
                sql.update(
                    "INSERT INTO visits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    run.cluster(),
                    run.time(),
                    run.time().get(ChronoField.NANO_OF_SECOND),
                    run.id(),
                    series.id(),
                    sweep,
                    visit.node(),
                    visit.build(),
                    visit.commit(),
                    visit.figure(),
                    visit.cost()));
    new SeriesLabelIndex(sql).add(series, run);
    if (run.profile() != null) {
      sql.update("INSERT INTO profiled_runs VALUES (?, ?)", run.id(), Codec.RUNS.encode(run));
    }
    run.labels()
        .forEach(
            (key, value) ->
                sql.update(
                    "INSERT INTO labels VALUES (?, ?, ?, ?)", key, value, run.time(), run.id()));
    if (insertedSeries.add(series.id())) {
      sql.update(
          "INSERT OR IGNORE INTO series VALUES (?, ?, ?, ?, ?)",
          series.id(),
          series.cluster(),
          model,
          Json.write(series),
          sweep);
    }
  }

  /** A run that was relabelled into another series since its verdict has none: it is new there. */
  void attachVerdict(String run) {
    sql.update(
        "UPDATE runs SET (verdict, ruling) = (SELECT l.position, l.ruling FROM latest_verdicts l"
            + " WHERE l.run = id AND (l.series = runs.series OR l.runs_read > runs.position)) WHERE id = ?",
        run);
  }
}
