package dev.benchstream.catalog;

import dev.benchstream.analyze.aggregate.Copies;
import dev.benchstream.analyze.internal.sweep.RunLabels;
import dev.benchstream.analyze.internal.sweep.Sweeps;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.catalog.internal.Sql;
import dev.benchstream.kafka.Message;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.text.Json;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Stores a run once, in its most complete form, however often and in whatever forms it comes. */
final class RunFold {
  private final Sql sql;
  private final Policy policy;
  private final RunQueries stored;

  RunFold(Sql sql, Policy policy) {
    this.sql = sql;
    this.policy = policy;
    stored = new RunQueries(sql);
  }

  Optional<Change> store(Run result, Message message) {
    if (isStale(result, message)) {
      return Optional.empty();
    }
    List<Run> forms = stored.formsOf(result);
    Run merged =
        Stream.concat(forms.stream(), Stream.of(result)).reduce(Copies::merge).orElseThrow();
    for (String mark : Copies.marks(result)) {
      sql.update("INSERT OR IGNORE INTO marks VALUES (?, ?)", mark, merged.id());
    }
    if (forms.equals(List.of(merged))) {
      return Optional.empty();
    }
    Instant arrived =
        forms.stream()
            .flatMap(form -> stored.firstArrival(form.id()).stream())
            .min(Comparator.naturalOrder())
            .orElse(message.time());
    Set<String> affected = new HashSet<>();
    for (Run form : forms) {
      affected.add(remove(form, merged.id()));
      sql.update(
          "INSERT INTO departures VALUES (?, ?, ?)",
          message.offset(),
          Sweeps.idOf(SeriesKeys.of(form, policy)),
          form.time());
    }
    Series series = SeriesKeys.of(merged, policy);
    affected.add(series.id());
    insert(merged, series, message.offset(), arrived);
    return Optional.of(
        new Change.RunStored(message.offset(), merged.withProfile(null), series.id(), affected));
  }

  // A server that froze and came back may send a result that its successor has since overtaken.
  private boolean isStale(Run result, Message message) {
    Optional<String> span = Stamps.spanOf(message);
    if (span.isEmpty()) {
      return false;
    }
    if (stored
        .spanText(result.id())
        .filter(known -> Stamps.precedes(span.get(), known))
        .isPresent()) {
      return !result.provenance().finished()
          || stored.find(result.id()).filter(run -> run.provenance().finished()).isPresent();
    }
    sql.update("INSERT OR REPLACE INTO spans VALUES (?, ?)", result.id(), span.get());
    return false;
  }

  /** Returns the series that the run was in. */
  private String remove(Run run, String successor) {
    if (!run.id().equals(successor)) {
      sql.update("UPDATE OR REPLACE marks SET run = ? WHERE run = ?", successor, run.id());
    }
    sql.update("DELETE FROM runs WHERE id = ?", run.id());
    sql.update("DELETE FROM run_bodies WHERE id = ?", run.id());
    sql.update("DELETE FROM profiled_runs WHERE id = ?", run.id());
    run.labels()
        .forEach(
            (key, value) ->
                sql.update(
                    "DELETE FROM labels WHERE key = ? AND value = ? AND run = ?",
                    key,
                    value,
                    run.id()));
    return SeriesKeys.of(run, policy).id();
  }

  private void insert(Run run, Series series, long position, Instant arrived) {
    String model = series.identity().get("model");
    String sweep = Sweeps.idOf(series);
    sql.update(
        "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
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
        run.backfill());
    sql.update(
        "INSERT INTO run_bodies VALUES (?, ?)", run.id(), Codec.RUNS.encode(run.withProfile(null)));
    if (run.profile() != null) {
      sql.update("INSERT INTO profiled_runs VALUES (?, ?)", run.id(), Codec.RUNS.encode(run));
    }
    run.labels()
        .forEach(
            (key, value) ->
                sql.update("INSERT INTO labels VALUES (?, ?, ?)", run.id(), key, value));
    sql.update(
        "INSERT OR IGNORE INTO series VALUES (?, ?, ?, ?, ?)",
        series.id(),
        series.cluster(),
        model,
        Json.write(series),
        sweep);
  }
}
