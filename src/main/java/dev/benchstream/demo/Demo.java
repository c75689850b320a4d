package dev.benchstream.demo;

import dev.benchstream.alert.AlertSettings;
import dev.benchstream.alert.channel.ChannelSettings;
import dev.benchstream.alert.message.EventKind;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.config.Config;
import dev.benchstream.ingest.find.FoundRun;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.kafka.RawPublisher;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.server.Server;
import dev.benchstream.server.ServerSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;

/** A server that is fed sample data the way that runners feed a real one. */
public final class Demo implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final DemoReceiver inbox;
  private final Server server;
  private final Sender sender;
  private final Clock clock;
  private final boolean open;
  private final Disposable.Composite live = Disposables.composite();

  /** Starts the server, with one more alert channel than the settings name: the demo's own. */
  public Demo(ServerSettings settings) {
    clock = settings.clock();
    open = settings.listener().tokens().isEmpty();
    inbox = new DemoReceiver();
    Config config = settings.config();
    try {
      server = Server.start(settings.withConfig(withChannel(config, inbox.url())));
    } catch (RuntimeException e) {
      inbox.close();
      throw e;
    }
    sender = new Sender(server.kafka());
  }

  private static Config withChannel(Config config, URI url) {
    AlertSettings alerts = config.alerts();
    ChannelSettings own =
        ChannelSettings.webhook("demo", url.toString(), List.of(EventKind.PROBLEM));
    return new Config(
        config.topics(),
        new AlertSettings(
            Stream.concat(alerts.channels().stream(), Stream.of(own)).toList(),
            alerts.dashboardUrl(),
            alerts.settle()),
        config.policy(),
        config.links(),
        config.jobs(),
        config.owners());
  }

  public Server server() {
    return server;
  }

  /** Publishes the history, starts the live run, and returns once the alerts are printed. */
  public void play(PrintWriter out, Path scratch) throws IOException, InterruptedException {
    boolean fresh = isEmpty();
    List<String> commits =
        IntStream.range(0, Story.NIGHTS)
            .mapToObj(night -> Ids.of("commit", "" + night).substring(0, 7))
            .toList();
    String withoutWorkers =
        open && server.url().getScheme().equals("http")
            ? null
            : "they have no token or certificate";
    try {
      commits = SampleRepository.create(scratch.resolve("engine"), Story.NIGHTS);
    } catch (UserError e) {
      withoutWorkers = e.getMessage();
    }
    if (withoutWorkers == null) {
      SampleWorkers workers =
          new SampleWorkers(
              server.url(), scratch.resolve("engine"), scratch.resolve("jobs"), clock);
      live.add(workers::close);
    }
    Story story = new Story(clock.instant(), commits);
    if (fresh) {
      List<Story.Entry> history = story.history();
      out.println(
          "Publishing "
              + history.size()
              + " runs of SAMPLE DATA (made up, and labelled sample=true) through Kafka...");
      out.flush();
      publish(story, history, scratch);
    } else {
      out.println(
          "This server holds the SAMPLE DATA of an earlier demo, whose alerts are not sent again.");
    }
    LiveRunner runner = new LiveRunner(story, RawPublisher.sharing(sender), clock);
    live.add(runner::close);
    if (fresh) {
      tell(
          out, "One commit slowed part of a sweep on two clusters last night. A webhook was told:");
      if (withoutWorkers == null) {
        tell(
            out,
            "Another run met a sick node, which a worker's rerun clears without a message.\nA worker searches the day's commits in a real git repository, and the webhook hears:");
      } else {
        out.println("\nThe demo's workers do not search for the commit: " + withoutWorkers + ".");
      }
    }
  }

  private void tell(PrintWriter out, String lead) throws InterruptedException {
    out.println("\n" + lead + "\n");
    out.flush();
    String alert =
        inbox
            .next(PATIENCE)
            .orElse(
                "Nothing came within "
                    + PATIENCE.toMinutes()
                    + " minutes; the settings in --config may keep it from coming.");
    alert.lines().forEach(line -> out.println("  " + Text.printable(line)));
  }

  /** Samples are never mixed with real runs, since the topics keep both for good. */
  private boolean isEmpty() {
    Catalog catalog = server.catalog();
    Flux.interval(Duration.ZERO, Duration.ofMillis(50))
        .any(tick -> catalog.isReady())
        .block(PATIENCE);
    List<Run> latest =
        catalog.read(
            snapshot ->
                snapshot.series().ids().stream()
                    .flatMap(id -> snapshot.runs().latestValid(id).stream())
                    .toList());
    if (!latest.stream()
        .allMatch(run -> run.labels().entrySet().containsAll(Story.SAMPLE.entrySet()))) {
      throw new UserError(
          "this server holds real runs, and the demo would add made-up ones for good; leave out --data and --kafka, or choose another --topic-prefix");
    }
    return latest.isEmpty();
  }

  private void publish(Story story, List<Story.Entry> history, Path scratch) throws IOException {
    decide(story.waiver());
    try (RawPublisher publisher = RawPublisher.sharing(sender)) {
      for (Story.Entry entry : history) {
        SampleBenchmark benchmark = entry.benchmark();
        Path night =
            scratch
                .resolve(benchmark.cluster())
                .resolve(Long.toString(benchmark.start().getEpochSecond()));
        Path folder = new ResultFiles(benchmark).writeBelow(night, entry.withRecords());
        try (FoundRuns finds =
            RunFinder.find(List.of(folder), benchmark.publishOptions(!entry.news()))) {
          finds.rejections().forEach(Demo::fail);
          for (FoundRun run : finds.runs()) {
            if (entry.disturbed()) {
              decide(story.exclusion(run.id()));
            }
            run.records(clock, Demo::fail).toIterable().forEach(publisher::send);
          }
        }
      }
      publisher.flush();
    }
  }

  private static void fail(Rejection rejection) {
    throw new IllegalStateException("a sample file was rejected: " + rejection);
  }

  private void decide(Decision decision) {
    sender.send(Codec.DECISIONS, decision.id(), decision, Map.of()).join();
  }

  @Override
  public void close() {
    live.dispose();
    sender.close();
    server.close();
    inbox.close();
  }
}
