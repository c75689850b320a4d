package dev.benchstream.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.benchstream.cli.Cli;
import dev.benchstream.publish.Results;
import dev.benchstream.server.TestServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of examples/workers, with a stand-in for what Slurm and Kubernetes do to them. */
@Tag("external")
class WorkerRecipesTest {
  private static final Path EXAMPLES = Results.EXAMPLES.resolve("workers");

  @TempDir Path folder;

  private Path program(String name, String text) throws IOException {
    Path file =
        Files.writeString(
            Files.createDirectories(folder.resolve("bin")).resolve(name), "#!/bin/sh\n" + text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    return file;
  }

  private String path() {
    return "PATH=" + folder.resolve("bin") + File.pathSeparator + System.getenv("PATH");
  }

  private static List<String> nodesOfReruns(Team team) {
    return team.server.get("/api/v1/runs?limit=3").findValuesAsText("node");
  }

  @Test
  void fromALoginNodeEachRunGetsAnotherNodeThanTheDoubtfulOne() throws IOException {
    program(
        "srun",
        """
        node=n1
        while [ "${1#--}" != "$1" ]; do [ "$1" != --exclude=n1 ] || node=n5; shift; done
        SLURMD_NODENAME=$node exec "$@"
        """);
    try (Team team = new Team(folder, "")) {
      team.worker(
          "",
          "",
          Stream.concat(
                  Stream.of("env", path(), EXAMPLES.resolve("srun.sh").toString()),
                  team.command().stream())
              .toList(),
          team.clock);
      team.slowNight(team.commit("fast").get(0));

      team.awaitJobs("rerun done");
      assertThat(nodesOfReruns(team)).containsExactly("n5", "n5", "n5");
      assertThat(team.told("")).isEmpty();
    }
  }

  @Test
  void aBatchJobGivesItsJobBackAtTheTimeLimitAndACronJobGoesOn() throws Exception {
    program(
        "benchstream",
        "exec '%s' -XX:TieredStopAtLevel=1 dev.benchstream.cli.Main \"$@\""
            .formatted(Path.of(System.getProperty("java.home"), "bin", "java")));
    try (Team team = new Team(folder, "")) {
      team.slowNight(team.commit("fast").get(0));
      team.hold(true);
      List<String> batch =
          new ArrayList<>(
              List.of(
                  "env",
                  path(),
                  "CLASSPATH=" + System.getProperty("java.class.path"),
                  "BENCHSTREAM_SERVER=" + team.server.url(),
                  "SLURM_JOB_NODELIST=n6",
                  "bash",
                  EXAMPLES.resolve("worker.sbatch").toString(),
                  "--cluster",
                  "east",
                  "--git",
                  team.repository.folder().toString(),
                  "--state",
                  folder.resolve("state").toString(),
                  "--"));
      batch.addAll(team.command());
      Process job =
          new ProcessBuilder(batch)
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("slurm.out").toFile())
              .start();
      try {
        assertThat(team.awaitJobs("rerun running").at("/0/lease/name").asText()).isEqualTo("n6");
        TestServer.until("the script starts", () -> !team.measured().isEmpty());
      } finally {
        job.destroy();
      }
      assertThat(job.waitFor()).as(Files.readString(folder.resolve("slurm.out"))).isZero();
      assertThat(team.awaitJobs("rerun wanted").at("/0/failures").asInt()).isZero();
      assertThat(ProcessHandle.of(Long.parseLong(team.measured().get(0)[2]))).isEmpty();

      team.hold(false);
      List<String> pod = new ArrayList<>();
      for (JsonNode word :
          new YAMLMapper().readTree(EXAMPLES.resolve("cronjob.yaml").toFile()).findValue("args")) {
        pod.addAll(
            switch (word.asText()) {
              case "--once" -> List.of("--once", "--idle", "0s");
              case "/opt/measure.sh" -> team.command();
              default ->
                  List.of(
                      word.asText()
                          .replace("/data", folder.toString())
                          .replace("$(NODE_NAME)", "n7"));
            });
      }
      Cli done =
          Cli.runWith(Map.of("BENCHSTREAM_SERVER", team.server.url().toString()), pod.toArray());

      assertThat(done.exit()).as(done.err()).isZero();
      team.awaitJobs("rerun done");
      assertThat(nodesOfReruns(team)).containsExactly("n7", "n7", "n7");
    }
  }
}
