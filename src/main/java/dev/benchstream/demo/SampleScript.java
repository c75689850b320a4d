package dev.benchstream.demo;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the demo's workers run in place of a build and a benchmark: it makes up the results of its
 * work tree.
 */
final class SampleScript {
  private SampleScript() {}

  static List<String> command() {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-cp",
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(Collectors.joining(File.pathSeparator)),
        SampleScript.class.getName());
  }

  public static void main(String[] args) throws IOException {
    UnaryOperator<String> variable = name -> requireNonNull(System.getenv("BENCHSTREAM_" + name));
    SampleBenchmark benchmark =
        Story.measured(
            variable.apply("SERIES_MODEL"),
            variable.apply("SERIES_CLUSTER"),
            Integer.parseInt(variable.apply("SERIES_CONCURRENCY")),
            Integer.parseInt(Files.readString(Path.of(SampleRepository.SETTING)).strip()),
            Instant.now());
    new ResultFiles(benchmark).writeBelow(Path.of(variable.apply("RESULTS")), false);
  }
}
