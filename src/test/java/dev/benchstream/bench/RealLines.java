package dev.benchstream.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * A large run made of the 200 lines that aiperf 0.12 wrote against a mock server, over and over
 * with new ids and times. Each is 2.7 kB, with 27 metrics.
 */
final class RealLines {
  private static final String SOURCE = "/bench/aiperf-0.12-mock-run.jsonl.gz";
  private static final Pattern STAMP = Pattern.compile("(?<=_ns\":)\\d+");
  private static final Pattern ID = Pattern.compile("(?<=\"x_request_id\":\")[^\"]+");

  private RealLines() {}

  static void write(Path file, int requests) throws IOException {
    String text;
    try (InputStream in =
        new GZIPInputStream(requireNonNull(RealLines.class.getResourceAsStream(SOURCE)))) {
      text = new String(in.readAllBytes(), UTF_8);
    }
    List<String> lines = text.lines().toList();
    LongSummaryStatistics stamps =
        STAMP
            .matcher(text)
            .results()
            .mapToLong(at -> Long.parseLong(at.group()))
            .summaryStatistics();
    Random random = new Random(1);
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < requests; i++) {
        long shift = (i / lines.size()) * (stamps.getMax() - stamps.getMin());
        String line = lines.get(i % lines.size());
        int metrics = line.indexOf("\"metrics\"");
        String metadata =
            STAMP
                .matcher(line.substring(0, metrics))
                .replaceAll(at -> Long.toString(Long.parseLong(at.group()) + shift));
        out.write(
            ID.matcher(metadata)
                .replaceFirst(new UUID(random.nextLong(), random.nextLong()).toString()));
        out.write(line.substring(metrics) + "\n");
      }
    }
  }
}
