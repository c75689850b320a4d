package dev.benchstream.server;

import dev.benchstream.alert.Notifier;
import dev.benchstream.api.Routes;
import dev.benchstream.api.publish.UploadSpool;
import dev.benchstream.backup.RestoreLog;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.http.Route;
import dev.benchstream.http.WebServer;
import dev.benchstream.kafka.Cluster;
import dev.benchstream.kafka.EmbeddedBroker;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.RetiredTopics;
import dev.benchstream.kafka.Sender;
import dev.benchstream.limit.MemoryBudget;
import dev.benchstream.pipeline.CatalogIncidents;
import dev.benchstream.pipeline.Health;
import dev.benchstream.pipeline.LiveRuns;
import dev.benchstream.pipeline.Pipeline;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.Faults;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running benchstream: a broker if asked for, the pipeline, the catalog and HTTP. */
public final class Server implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);

  /**
   * Nobody else is in the embedded broker's groups, so a restart can take its place back at once.
   */
  private static final String EMBEDDED_MEMBER = "embedded";

  private final Wiring wiring;
  private final WebServer web;
  private final Deque<AutoCloseable> parts;

  private Server(Wiring wiring, WebServer web, Deque<AutoCloseable> parts) {
    this.wiring = wiring;
    this.web = web;
    this.parts = parts;
  }

  /** Returns once it listens; the catalog may still be catching up. */
  public static Server start(ServerSettings settings) {
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      return assemble(settings, parts);
    } catch (RuntimeException e) {
      closeAll(parts);
      throw e;
    }
  }

  private static Server assemble(ServerSettings settings, Deque<AutoCloseable> parts) {
    DataFolder data = keep(parts, DataFolder.lock(settings.data()));
    settings.listener().checkFree();
    KafkaSettings kafka = settings.kafka();
    if (settings.embeddedPort() != null) {
      EmbeddedBroker broker =
          keep(parts, EmbeddedBroker.start(data.kafka(), settings.embeddedPort()));
      kafka = new KafkaSettings(broker.bootstrap(), kafka.client(), kafka.topics());
    }
    Cluster cluster = keep(parts, new Cluster(kafka));
    RestoreLog.read(kafka, cluster).requireWhole();
    Map<Topic, String> topicIds = cluster.prepareTopics();
    Catalog catalog =
        keep(
            parts,
            new Catalog(
                data.catalog(), topicIds, settings.config().policy(), settings.config().owners()));
    Sender sender = keep(parts, new Sender(kafka));
    RetiredTopics.fold(kafka, cluster, sender);
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Wiring wiring =
        new Wiring(
            kafka,
            cluster,
            topicIds,
            sender,
            catalog,
            settings.embeddedPort() != null ? EMBEDDED_MEMBER : null,
            settings.clock(),
            meters,
            new Health(meters, System::nanoTime),
            MemoryBudget.ofHeap(),
            settings.config().jobs());

    LiveRuns live = new LiveRuns(settings.clock(), settings.limits().silence());
    UploadSpool inbox = new UploadSpool(data.uploads(), settings.uploads());
    WebServer web =
        keep(
            parts,
            new WebServer(
                settings.listener(),
                Routes.all(wiring, live, inbox, meters, settings.config()),
                wiring.memory()));
    List<Notifier> notifiers =
        Notifier.forChannels(
            settings.config().alerts(),
            settings.environment(),
            web.url(),
            new CatalogIncidents(catalog, settings.config().links()),
            settings.clock(),
            meters);
    keep(parts, new Pipeline(wiring, live, notifiers, settings.limits()));
    return new Server(wiring, web, parts);
  }

  private static <T extends AutoCloseable> T keep(Deque<AutoCloseable> parts, T part) {
    parts.push(part);
    return part;
  }

  public URI url() {
    return web.url();
  }

  List<Route> routes() {
    return web.routes();
  }

  public KafkaSettings kafka() {
    return wiring.kafka();
  }

  public Catalog catalog() {
    return wiring.catalog();
  }

  @Override
  public synchronized void close() {
    closeAll(parts);
  }

  private static void closeAll(Deque<AutoCloseable> parts) {
    while (!parts.isEmpty()) {
      AutoCloseable part = parts.pop();
      try {
        part.close();
      } catch (Exception e) {
        LOG.warn(
            "{} did not stop cleanly: {}", part.getClass().getSimpleName(), Faults.describe(e));
      }
    }
  }
}
