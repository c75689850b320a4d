package dev.benchstream.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A real Kafka broker in this process, on loopback, with its data on disk. */
public final class EmbeddedBroker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedBroker.class);
  private static final int FATAL_EXIT = 2;
  private static final String HOST = "127.0.0.1";

  private final KafkaRaftServer server;
  private final int port;

  private EmbeddedBroker(KafkaRaftServer server, int port) {
    this.server = server;
    this.port = port;
  }

  /**
   * Starts a lone broker. The caller must hold the folder's lock: a second broker would corrupt the
   * metadata log before Kafka's own lock stopped it.
   *
   * @param port 0 for any free one
   */
  public static EmbeddedBroker start(Path folder, int port) {
    return start(folder, port, Uuid.randomUuid().toString(), Map.of());
  }

  /** Starts a broker whose settings differ, such as one of a cluster. */
  static EmbeddedBroker start(
      Path folder, int port, String clusterId, Map<String, String> overrides) {
    int brokerPort = freePort(port);
    Map<String, String> config = settings(folder, brokerPort, freePort(0));
    config.putAll(overrides);
    explainFatalExits(folder);
    try {
      if (!Files.exists(folder.resolve("meta.properties"))) {
        format(folder, clusterId, Integer.parseInt(config.getOrDefault("node.id", "1")));
      }
      KafkaRaftServer server = new KafkaRaftServer(new KafkaConfig(config, false), Time.SYSTEM);
      server.startup();
      return new EmbeddedBroker(server, brokerPort);
    } catch (Exception e) {
      throw new UserError(
          "the embedded broker could not start on " + folder + ": " + Faults.describe(e), e);
    }
  }

  // A broker that cannot write ends the whole process, and says why only in its own log.
  private static void explainFatalExits(Path folder) {
    Exit.Procedure explained =
        (status, message) -> {
          LOG.error(
              "the embedded broker cannot go on with {} ({} MB free). If the disk is full, make room and start again:"
                  + " nothing that was acknowledged is lost",
              folder,
              folder.toFile().getUsableSpace() >> 20);
          Runtime.getRuntime().halt(FATAL_EXIT);
        };
    Exit.setHaltProcedure(explained);
    Exit.setExitProcedure(explained);
  }

  private static Map<String, String> settings(Path folder, int port, int controllerPort) {
    Map<String, String> config = new HashMap<>();
    config.put("process.roles", "broker,controller");
    config.put("node.id", "1");
    config.put("log.dirs", folder.toString());
    config.put(
        "listeners",
        "PLAINTEXT://" + HOST + ":" + port + ",CONTROLLER://" + HOST + ":" + controllerPort);
    config.put("controller.listener.names", "CONTROLLER");
    config.put("controller.quorum.voters", "1@" + HOST + ":" + controllerPort);
    config.put("auto.create.topics.enable", "false");
    config.put("offsets.topic.replication.factor", "1");
    config.put("offsets.topic.num.partitions", "1");
    config.put("transaction.state.log.replication.factor", "1");
    config.put("transaction.state.log.min.isr", "1");
    config.put("transaction.state.log.num.partitions", "1");
    // A server that was off for weeks still knows where each stage was.
    config.put("offsets.retention.minutes", Long.toString(Duration.ofDays(3650).toMinutes()));
    // With one replica, an acknowledged record is safe only on the disk.
    config.put("log.flush.interval.messages", "1");
    config.put("log.cleaner.dedupe.buffer.size", Integer.toString(16 << 20));
    // Bounds what must be checked after a crash.
    config.put("log.segment.bytes", Integer.toString(128 << 20));
    config.put("socket.receive.buffer.bytes", "-1");
    config.put("socket.send.buffer.bytes", "-1");
    // Nobody else is coming, so a start need not wait for other members or a dead self.
    config.put("group.initial.rebalance.delay.ms", "0");
    config.put("broker.session.timeout.ms", "2000");
    config.put("broker.heartbeat.interval.ms", "250");
    config.put("controlled.shutdown.enable", "false");
    return config;
  }

  private static void format(Path folder, String clusterId, int node) throws Exception {
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
        .setNodeId(node)
        .setClusterId(clusterId)
        .addDirectory(folder.toString())
        .setMetadataLogDirectory(folder.toString())
        .setControllerListenerName("CONTROLLER")
        .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
        .run();
  }

  /** Kafka reports a busy port late, and deep in a trace. */
  static int freePort(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getByName(HOST))) {
      return probe.getLocalPort();
    } catch (IOException | IllegalArgumentException e) {
      throw new UserError(
          "cannot listen on Kafka port "
              + port
              + " ("
              + Faults.describe(e)
              + "); choose another with --kafka-port",
          e);
    }
  }

  public String bootstrap() {
    return HOST + ":" + port;
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
