package dev.benchstream.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.find.FoundRun;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.ingest.normalize.Normalizer;
import dev.benchstream.schemas.event.Normalized;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.run.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the pipeline gets when a folder is published: every raw record, and what the normalize stage
 * makes of them.
 */
public record Published(
    List<RawRecord> raw,
    List<Outcome> runs,
    List<Rejection> rejections,
    List<FoundRuns.Skipped> skipped) {
  public static final Clock CLOCK =
      Clock.fixed(Instant.parse("2026-06-01T00:00:00Z"), ZoneOffset.UTC);

  /** One run. */
  public record Outcome(List<String> files, List<Request> requests, RunEvent.Finished finished) {
    public Description description() {
      return finished.description();
    }

    public Workload workload() {
      return description().workload();
    }

    public Summary summary() {
      return finished.summary();
    }

    public Distribution metric(Metric metric) {
      return summary().metrics().get(metric.word());
    }

    public List<String> findings() {
      return finished.findings().stream().map(Finding::code).toList();
    }
  }

  public static Path write(Path folder, String name, String text) {
    return write(folder, name, text.getBytes(UTF_8));
  }

  public static Path write(Path folder, String name, byte[] bytes) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      return Files.write(folder.resolve(name), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Published of(Path path) {
    return of(path, FindOptions.forCluster("lab"));
  }

  /**
   * Also holds that reading without a broker gives the same requests, finish records and
   * rejections.
   */
  public static Published of(Path path, FindOptions options) {
    try (FoundRuns finds = RunFinder.find(List.of(path), options)) {
      Published published =
          new Published(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), finds.skipped());
      List<Rejection> direct = new ArrayList<>();
      for (FoundRun run : finds.runs()) {
        List<RawRecord> raw = run.records(CLOCK, published.rejections::add).collectList().block();
        Outcome outcome =
            outcome(
                run,
                raw.stream()
                    .flatMap(record -> Normalizer.normalize(record, "raw").stream())
                    .toList());
        assertThat(outcome(run, run.events(CLOCK, direct::add).collectList().block()))
            .isEqualTo(outcome);
        published.raw.addAll(raw);
        published.runs.add(outcome);
      }
      assertThat(direct).isEqualTo(published.rejections);
      published.rejections.addAll(0, finds.rejections());
      return published;
    }
  }

  private static Outcome outcome(FoundRun run, List<? extends Normalized> events) {
    assertThat(events)
        .allMatch(event -> event instanceof RunEvent own && own.runId().equals(run.id()));
    return new Outcome(
        run.files(), requests(events), (RunEvent.Finished) events.get(events.size() - 1));
  }

  public static List<Request> requests(List<? extends Normalized> events) {
    return events.stream()
        .flatMap(
            event ->
                event instanceof RunEvent.Requests batch
                    ? batch.requests().stream()
                    : Stream.empty())
        .toList();
  }

  /** The one run, with nothing rejected. */
  public Outcome only() {
    assertThat(rejections).isEmpty();
    assertThat(runs).hasSize(1);
    return runs.get(0);
  }

  /** Everything that would leave the machine or reach a log. */
  public String exposed() {
    return raw.stream()
            .map(record -> record.headers() + new String(record.value(), UTF_8))
            .collect(Collectors.joining())
        + rejections;
  }
}
