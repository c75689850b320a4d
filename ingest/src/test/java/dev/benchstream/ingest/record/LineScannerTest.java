package dev.benchstream.ingest.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Mutations;
import dev.benchstream.ingest.Samples;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Holds the fast path equal to Jackson. */
class LineScannerTest {
  private static String number(Random random) {
    double value = Math.pow(10, random.nextInt(14) - 5) * random.nextDouble();
    return switch (random.nextInt(7)) {
      case 0 -> Long.toString((long) value);
      case 1 -> Double.toString(-value);
      // Next to the tie between two floats, where a quick conversion rounds the wrong way.
      case 2 ->
          new BigDecimal((float) value + Math.ulp((float) value) / 2.0)
              .round(new MathContext(15 + random.nextInt(5)))
              .toPlainString();
      case 3 ->
          BigDecimal.valueOf(value).setScale(random.nextInt(20), RoundingMode.DOWN).toPlainString();
      default -> Double.toString(value);
    };
  }

  private static String plainLine(Random random) {
    String gaps =
        IntStream.range(0, random.nextInt(300))
            .mapToObj(i -> number(random))
            .collect(Collectors.joining(","));
    String line =
        Samples.line(0)
            .strip()
            .replace("10.5,9.25", random.nextBoolean() ? gaps : number(random))
            .replace(":100.0,", ":" + number(random) + ",")
            .replace("\"value\":44,\"unit\":\"ms\"", "\"unit\":\"ms\",\"value\":" + number(random))
            .replace("profiling", random.nextBoolean() ? "warmup" : "profiling");
    return random.nextBoolean() ? line : line.replace(",", ", ").replace(":", ": ");
  }

  /** What aiperf 0.6 and 0.12 wrote against a mock server: successes, warm-up and failures. */
  private static String realLine(Random random) throws IOException {
    List<String> lines = Files.readAllLines(Path.of("src/test/resources/aiperf-lines.jsonl"));
    return lines.get(random.nextInt(lines.size()));
  }

  /**
   * False if the scanner left the line to the parser. It has read the earlier lines, and expects
   * their like.
   */
  private static boolean agrees(String earlier, String line, String following) throws IOException {
    byte[] bytes = (earlier + line + "\n" + following).getBytes(UTF_8);
    int from = earlier.getBytes(UTF_8).length;
    LineScanner scanner = after(earlier, new LineScanner(bytes, new LineLayout()));
    RecordLine fast = scanner.scan(from);
    assertThat(new LineScanner(bytes, new LineLayout()).scan(from) == null)
        .as(line)
        .isEqualTo(fast == null);
    if (fast == null) {
      return false;
    }
    assertThat(scanner.end()).isEqualTo(from + line.getBytes(UTF_8).length);
    RecordLine slow = LineParser.parse(bytes, from, scanner.end());
    assertThat(fast.toRequest(1)).as(line).isEqualTo(slow.toRequest(1));
    assertThat(fast.toJson()).isEqualTo(slow.toJson());
    return true;
  }

  private static LineScanner after(String earlier, LineScanner scanner) {
    int from = 0;
    for (String line : earlier.split("\n")) {
      if (!line.isEmpty()) {
        scanner.scan(from);
      }
      from += line.getBytes(UTF_8).length + 1;
    }
    return scanner;
  }

  private static String following(Random random) {
    return random.nextBoolean() ? "" : "1".repeat(50);
  }

  @Property(seed = "4", tries = 300)
  void readsEveryRealLineAsJacksonDoes(@ForAll Random random) throws IOException {
    String earlier = realLine(random) + "\n" + Mutations.of(realLine(random), random) + "\n";
    assertThat(agrees(earlier, realLine(random), following(random))).isTrue();
  }

  @Property(seed = "1", tries = 1000)
  void readsPlainLinesAsJacksonDoes(@ForAll Random random) throws IOException {
    assertThat(agrees("", plainLine(random), following(random))).isTrue();
  }

  @Property(seed = "2", tries = 8000)
  void neverReadsADamagedLineOtherwiseThanJackson(@ForAll Random random) throws IOException {
    String line = random.nextBoolean() ? Samples.line(1).strip() : realLine(random);
    agrees(line + "\n", Mutations.of(line, random), following(random));
  }

  @Property(seed = "5", tries = 30)
  void readsLinesOfMoreLayoutsThanItRemembers(@ForAll Random random) throws IOException {
    String earlier =
        IntStream.range(0, 400 + random.nextInt(800))
            .mapToObj(i -> Samples.line(i).replace("http_req_data_sent", "metric_" + i))
            .collect(Collectors.joining());
    assertThat(agrees(earlier, realLine(random), following(random))).isTrue();
  }

  @Test
  void leavesALineOfEndlessEmptySectionsToTheParser() throws IOException {
    String line =
        Samples.line(0)
            .strip()
            .replace("\"metrics\":", "\"metrics\":{},".repeat(50_000) + "\"metrics\":");
    assertThat(agrees("", line, "")).isFalse();
  }

  @Property(seed = "6", tries = 200)
  void roundsLongNumbersCorrectly(@ForAll Random random) throws PlainJson.Unusual {
    for (int i = 0; i < 1000; i++) {
      double near =
          random.nextBoolean()
              ? Math.scalb(1.0, random.nextInt(28) - 4)
              : Math.pow(10, 8 * random.nextDouble() - 1);
      // Quarters of a unit in the last place include the ties, and the steps across a power of two.
      String number =
          new BigDecimal(near)
              .add(new BigDecimal(Math.ulp(near) / 4 * (random.nextInt(17) - 8)))
              .round(new MathContext(16 + random.nextInt(3)))
              .toPlainString();
      assertThat(new PlainJson((number + "}").getBytes(UTF_8)).doubleValue())
          .as(number)
          .isEqualTo(Double.parseDouble(number));
    }
  }
}
