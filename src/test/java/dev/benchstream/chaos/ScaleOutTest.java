package dev.benchstream.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.benchstream.alert.StubReceiver;
import dev.benchstream.cli.Main;
import dev.benchstream.client.ApiClient;
import dev.benchstream.kafka.ClusterBroker;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.server.Drain;
import dev.benchstream.server.RunFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several servers on three brokers, each a process, disturbed while runs arrive. */
@Tag("chaos")
class ScaleOutTest {
  @TempDir Path folder;
  private final List<Child> children = new ArrayList<>();
  private final StubReceiver hook = new StubReceiver();
  private final List<Integer> brokerPorts = Stream.generate(Child::freePort).limit(3).toList();
  private final String bootstrap =
      brokerPorts.stream().map(port -> "127.0.0.1:" + port).collect(Collectors.joining(","));

  private record Instance(Child process, ApiClient api) {
    double metric(String name) {
      return Drain.metric(api, "benchstream_" + name);
    }
  }

  @AfterEach
  void killAll() {
    children.forEach(Child::kill);
    hook.close();
  }

  private Child child(String name, List<Object> command) {
    children.add(new Child(folder.resolve(name + ".log"), command));
    return children.get(children.size() - 1);
  }

  private List<Child> startBrokers() throws IOException {
    List<Integer> controllers = Stream.generate(Child::freePort).limit(3).toList();
    List<Child> brokers = new ArrayList<>();
    for (int n = 1; n <= 3; n++) {
      brokers.add(
          child(
                  "broker" + n,
                  Child.java(
                      ClusterBroker.class,
                      folder.resolve("broker" + n),
                      n,
                      brokerPorts.get(n - 1),
                      controllers.get(0),
                      controllers.get(1),
                      controllers.get(2)))
              .start());
    }
    for (Child broker : brokers) {
      await().atMost(Duration.ofMinutes(3)).until(() -> broker.output().contains("started"));
    }
    return brokers;
  }

  private Instance startInstance(String name) throws IOException {
    int port = Child.freePort();
    ApiClient api = new ApiClient(URI.create("http://127.0.0.1:" + port), null, null);
    return new Instance(
        child(
                name,
                Child.java(
                    Main.class,
                    "serve",
                    "--data",
                    folder.resolve(name),
                    "--port",
                    port,
                    "--kafka",
                    bootstrap,
                    "--webhook",
                    hook.uri("/")))
            .startServing(api),
        api);
  }

  /** Publishes, and disturbs once the instance is in the midst of counting. */
  private void publishAnd(Path files, String cluster, Instance watched, Callable<?> disturbance)
      throws Exception {
    List<Object> command =
        Child.java(Main.class, "publish", files, "--cluster", cluster, "--kafka", bootstrap);
    double before = watched.metric("records_total");
    Child publisher = child("publish", command).start();
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(20))
        .until(() -> watched.metric("records_total") > before + 5_000);
    disturbance.call();
    if (publisher.awaitExit() != 0) {
      assertThat(child("publish", command).start().awaitExit()).as(publisher.output()).isZero();
    }
  }

  private void drain(Instance... instances) {
    Drain.await(
        new KafkaSettings(bootstrap),
        Stream.of(instances).map(Instance::api).toArray(ApiClient[]::new));
  }

  @Test
  void killedFrozenAndAddedServersAndALostBrokerChangeNothing() throws Exception {
    Path files = RunFiles.writeStepDown(folder.resolve("runs"), 8_000);
    Outcome expected =
        Outcome.undisturbed(
            folder.resolve("calm"),
            Map.of("killed", files, "frozen", files, "added", files, "broker", files));
    List<Child> brokers = startBrokers();
    Instance one = startInstance("one");
    Instance two = startInstance("two");
    drain(one, two);

    Instance killed = one.metric("judge_in_charge") == 1 ? one : two;
    publishAnd(
        files,
        "killed",
        killed,
        () -> {
          killed.process().kill();
          return killed.process().startServing(killed.api());
        });
    drain(one, two);

    Instance frozen = one.metric("judge_in_charge") == 1 ? one : two;
    publishAnd(
        files,
        "frozen",
        frozen,
        () -> {
          frozen.process().signal("STOP");
          return null;
        });
    drain(frozen.equals(one) ? two : one);
    frozen.process().signal("CONT");
    drain(one, two);

    AtomicReference<Instance> three = new AtomicReference<>();
    publishAnd(files, "added", one, () -> three.getAndSet(startInstance("three")));
    drain(one, two, three.get());

    publishAnd(
        files,
        "broker",
        two,
        () -> {
          brokers.get(0).kill();
          return null;
        });
    drain(one, two, three.get());

    for (Instance instance : List.of(one, two, three.get())) {
      Outcome.of(instance.api(), hook).assertSameAs(expected);
      for (String path : List.of("/api/v1/incidents", "/api/v1/series")) {
        assertThat(instance.api().get(path)).isEqualTo(one.api().get(path));
      }
    }
  }
}
