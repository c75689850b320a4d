package dev.benchstream.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** The example runs, as a test needs them. */
public final class Results {
  public static final Path EXAMPLES = Path.of("..", "examples").toAbsolutePath().normalize();
  public static final String JSONL = "profile_export.jsonl";
  public static final String SUMMARY = "profile_export_aiperf.json";

  /** A whole run of {@link #REQUESTS} requests at concurrency 8. */
  public static final Path WHOLE = EXAMPLES.resolve("multi-turn");

  public static final int REQUESTS = 36;
  public static final String MODEL = "acme/Demo-8B_v1.5-FP8";

  private Results() {}

  /** Lines of the whole run, from 0, each with its line end. */
  public static String lines(int from, int to) throws IOException {
    return Files.readAllLines(WHOLE.resolve(JSONL)).subList(from, to).stream()
        .map(line -> line + "\n")
        .collect(Collectors.joining());
  }

  public static String lines() throws IOException {
    return lines(0, REQUESTS);
  }

  public static String summary() throws IOException {
    return Files.readString(WHOLE.resolve(SUMMARY));
  }

  /** The same lines or summary as another run's: with other ids, and 1,000 seconds later. */
  public static String rerun(String text) {
    return text.replace("\"x_request_id\":\"", "\"x_request_id\":\"b")
        .replace("_ns\":1798173", "_ns\":1798174")
        .replace("\"benchmark_id\": \"", "\"benchmark_id\": \"b");
  }

  /** A failed request whose error quotes this text. */
  public static String failure(String text) {
    return "{\"metadata\":{\"x_request_id\":\"failed-1\",\"request_start_ns\":1798173144653305967},\"metrics\":{},\"error\":{\"code\":500,\"message\":\""
        + text
        + "\"}}\n";
  }

  public static byte[] tarGz(Map<String, String> files) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
      for (Map.Entry<String, String> file : new TreeMap<>(files).entrySet()) {
        byte[] content = file.getValue().getBytes(UTF_8);
        TarArchiveEntry entry = new TarArchiveEntry(file.getKey(), true);
        entry.setSize(content.length);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  /** The id that a plain publish gives the one run in a folder. */
  public static String idOf(Path folder, String cluster) {
    return Cli.run("publish", folder, "--cluster", cluster, "--dry-run", "--json")
        .json()
        .at("/runs/0/id")
        .asText();
  }

  /** Every value on a server's raw topic. */
  public static String rawTopic(TestServer server) {
    return server.read(Topic.RAW).stream()
        .map(message -> new String(message.value(), UTF_8))
        .collect(Collectors.joining("\n"));
  }
}
