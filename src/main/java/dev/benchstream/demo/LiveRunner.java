package dev.benchstream.demo;

import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.raw.RunEncoder;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.kafka.RawPublisher;
import dev.benchstream.schemas.text.Faults;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Keeps one made-up benchmark running at all times, and publishes each request as it ends. */
final class LiveRunner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LiveRunner.class);
  private static final Duration TICK = Duration.ofMillis(250);

  /** A run begins this long ago, so that it has requests to send at once. */
  private static final Duration HEAD_START = Duration.ofSeconds(4);

  private final Story story;
  private final RawPublisher publisher;
  private final Clock clock;
  private final Disposable ticking;
  private Arrival arrival;

  LiveRunner(Story story, RawPublisher publisher, Clock clock) {
    this.story = story;
    this.publisher = publisher;
    this.clock = clock;
    arrival = new Arrival();
    ticking =
        Flux.interval(Duration.ZERO, TICK)
            .onBackpressureDrop()
            .publishOn(Schedulers.boundedElastic(), 1)
            .subscribe(
                tick -> advance(),
                fault -> LOG.warn("the live sample run has stopped: {}", Faults.describe(fault)));
  }

  private synchronized void advance() {
    if (arrival.sendWhatHasEnded()) {
      arrival = new Arrival();
      arrival.sendWhatHasEnded();
    }
  }

  @Override
  public synchronized void close() {
    ticking.dispose();
  }

  /** One run on its way. */
  private final class Arrival {
    private final SampleBenchmark benchmark = story.liveRun(clock.instant().minus(HEAD_START));
    private final ResultFiles files = new ResultFiles(benchmark);
    private final ToolDocument summary = ToolDocument.read(files.summary());
    private final RunEncoder encoder =
        new RunEncoder(
            benchmark.publishOptions(false).context(benchmark.directoryName(), new Settings()),
            summary,
            "profile_export.jsonl",
            rejection -> LOG.warn("rejected {}", rejection),
            clock);
    private int sent;

    /** True once the run is over. */
    boolean sendWhatHasEnded() {
      Instant now = clock.instant();
      List<SampleBenchmark.Reply> ended =
          files.replies().stream()
              .skip(sent)
              .takeWhile(reply -> !benchmark.at(reply.endMillis()).isAfter(now))
              .toList();
      if (!ended.isEmpty()) {
        encoder.lines(files.lines(ended)).forEach(publisher::send);
        sent += ended.size();
      }
      boolean over = sent == files.replies().size();
      if (over) {
        encoder.finish(summary).ifPresent(publisher::send);
      }
      return over;
    }
  }
}
