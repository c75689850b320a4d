package dev.benchstream.kafka;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One broker of a three-broker cluster on loopback, as a process of its own. */
public final class ClusterBroker {
  private static final String CLUSTER_ID = "YmVuY2hzdHJlYW0tdGVzdA";

  private ClusterBroker() {}

  /** Takes its folder, its number from 1, its port, and then each broker's controller port. */
  public static void main(String[] args) throws InterruptedException {
    int node = Integer.parseInt(args[1]);
    EmbeddedBroker.start(
        Path.of(args[0]),
        Integer.parseInt(args[2]),
        CLUSTER_ID,
        Map.of(
            "node.id",
            args[1],
            "listeners",
            "PLAINTEXT://127.0.0.1:" + args[2] + ",CONTROLLER://127.0.0.1:" + args[2 + node],
            "controller.quorum.voters",
            IntStream.rangeClosed(1, 3)
                .mapToObj(n -> n + "@127.0.0.1:" + args[2 + n])
                .collect(Collectors.joining(",")),
            "offsets.topic.replication.factor",
            "3",
            "broker.session.timeout.ms",
            "9000",
            // As a cluster is usually run: replicas give the durability, not the disk.
            "log.flush.interval.messages",
            Long.toString(Long.MAX_VALUE)));
    System.out.println("started");
    new CountDownLatch(1).await();
  }
}
