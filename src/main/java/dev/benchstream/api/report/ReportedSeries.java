package dev.benchstream.api.report;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gathers what a review says of series. One cause touches dozens, so those alike share a line. */
final class ReportedSeries {
  private final Map<String, Series> known;
  private final Lines gains = new Lines();
  private final Lines silent = new Lines();
  private final Lines noisy = new Lines();
  private final Lines unsound = new Lines();

  /** What is said of one series. Of those that share a line, the heaviest speaks. */
  private record Case(
      double weight,
      @Nullable String run,
      @Nullable Instant time,
      @Nullable String commit,
      String what) {
    static Case of(double weight, Run run, String what) {
      return new Case(weight, run.id(), run.time(), RunLabels.commit(run), what);
    }

    static Case of(double weight, SeriesStatus status, String what) {
      return new Case(weight, status.lastRun(), status.lastTime(), null, what);
    }
  }

  private record Key(String cluster, @Nullable String model, @Nullable String kind) {}

  private static final class Lines {
    private final Map<Key, Set<Series>> members = new LinkedHashMap<>();
    private final Map<Key, Case> telling = new HashMap<>();

    void add(Series series, @Nullable String kind, Case found) {
      Key key = new Key(series.cluster(), series.identity().get("model"), kind);
      members.computeIfAbsent(key, unused -> new TreeSet<>(SeriesKeys.ORDER)).add(series);
      telling.merge(key, found, (one, other) -> other.weight > one.weight ? other : one);
    }

    /** The widest first. */
    PeriodReport.Section<PeriodReport.Tests> section() {
      List<PeriodReport.Tests> lines = new ArrayList<>();
      members.forEach(
          (key, series) -> {
            Case one = requireNonNull(telling.get(key));
            lines.add(
                new PeriodReport.Tests(
                    Diagnosis.describe(List.copyOf(series)),
                    series.stream().map(Series::id).toList(),
                    one.run,
                    one.time,
                    one.commit,
                    one.what));
          });
      lines.sort(
          Comparator.comparingInt((PeriodReport.Tests line) -> -line.series().size())
              .thenComparing(PeriodReport.Tests::scope));
      return PeriodReport.Section.of(lines);
    }
  }

  ReportedSeries(Map<String, Series> known) {
    this.known = known;
  }

  /** Takes a run whose verdict is {@code improved}. */
  void gained(StoredRun stored) {
    Comparison best = requireNonNull(stored.verdict()).comparisons().get(0);
    gains.add(
        seriesOf(stored),
        RunLabels.commit(stored.run()),
        Case.of(Wording.sizePercent(best), stored.run(), Wording.describe(best)));
  }

  PeriodReport.Section<PeriodReport.Tests> gains() {
    return gains.section();
  }

  void unsound(StoredRun stored) {
    Run run = stored.run();
    String code =
        run.findings().stream()
            .filter(finding -> finding.effect() == run.validity())
            .map(Finding::code)
            .findFirst()
            .orElse(null);
    unsound.add(
        seriesOf(stored),
        code,
        Case.of((double) run.time().getEpochSecond(), run, Assessment.flawOf(run)));
  }

  PeriodReport.Section<PeriodReport.Tests> unsound() {
    return unsound.section();
  }

  void standing(SeriesStatus status, Instant now) {
    if (status.missingAt(now)) {
      long days = Duration.between(requireNonNull(status.lastTime()), now).toDays();
      silent.add(
          status.series(),
          null,
          Case.of((double) -days, status, "no run for " + Text.count(days, "day")));
    } else if (!status.retired()) {
      double least =
          status.levels().stream()
              .mapToDouble(SeriesStatus.Level::detectablePercent)
              .min()
              .orElse(0);
      status
          .notes()
          .forEach(
              note ->
                  noisy.add(status.series(), note.code(), Case.of(least, status, note.message())));
    }
  }

  PeriodReport.Section<PeriodReport.Tests> silent() {
    return silent.section();
  }

  PeriodReport.Section<PeriodReport.Tests> noisy() {
    return noisy.section();
  }

  private Series seriesOf(StoredRun stored) {
    return requireNonNull(known.get(stored.series()));
  }
}
