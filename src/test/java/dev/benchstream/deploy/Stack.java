package dev.benchstream.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/** A scratch copy of the docker folder, in which secrets can be made. */
record Stack(Path folder) {
  static final Path SOURCE = Path.of(System.getProperty("project.root"), "docker");

  static Stack copiedTo(Path parent) throws IOException, InterruptedException {
    Path folder = parent.resolve("docker");
    try (Stream<Path> paths = Files.walk(SOURCE)) {
      for (Path path : paths.filter(path -> !path.startsWith(SOURCE.resolve("secrets"))).toList()) {
        Files.copy(
            path, folder.resolve(SOURCE.relativize(path)), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
    Stack stack = new Stack(folder);
    stack.run(folder.resolve("make-secrets").toString());
    // Outside a container, the secrets are not mounted.
    stack.replace("prometheus/prometheus.yaml", "/run/secrets/", folder + "/secrets/");
    return stack;
  }

  String run(String... command) throws IOException, InterruptedException {
    return Program.run(folder, command);
  }

  String read(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }

  void replace(String file, String text, String replacement) throws IOException {
    assertThat(read(file)).contains(text);
    Files.writeString(folder.resolve(file), read(file).replace(text, replacement));
  }

  /** The Compose file as Compose understands it. */
  JsonNode compose() throws IOException, InterruptedException {
    return Json.MAPPER.readTree(run("docker-compose", "config", "--format", "json"));
  }
}
