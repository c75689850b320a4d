package dev.benchstream.server;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.text.Text;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.LongStream;

/**
 * Writes a seeded run in aiperf's layout: a closed loop of users, with a key in its settings and a
 * prompt in its error bodies, which must never leave the files.
 *
 * @param slow scales every latency
 * @param failEvery every so many requests fail; 0 for none
 */
public record RunFiles(
    long seed,
    Instant start,
    int requests,
    int tokens,
    int concurrency,
    double slow,
    int failEvery) {
  public static final String SECRET = "FAKE-KEY-7";
  public static final String PROMPT = "a private prompt";
  public static final String RECORDS = "profile_export.jsonl";
  public static final String SUMMARY = "profile_export_aiperf.json";

  public static RunFiles nightly(int night, int requests, double slow) {
    return new RunFiles(
        night, TestRuns.DAY_ZERO.plus(Duration.ofDays(night)), requests, 32, 8, slow, 0);
  }

  /** Twelve steady nights, and four that are 15% slower. */
  public static Path writeStepDown(Path root, int requests) throws IOException {
    for (int night = 0; night < 16; night++) {
      nightly(night, requests, night < 12 ? 1 : 1.15).write(root.resolve("night-" + night));
    }
    return root;
  }

  public Path write(Path folder) throws IOException {
    Files.createDirectories(folder);
    SplittableRandom random = new SplittableRandom(seed);
    double scale = slow * (1 + 0.004 * random.nextGaussian());
    long origin = ChronoUnit.NANOS.between(Instant.EPOCH, start);
    PriorityQueue<Long> users =
        new PriorityQueue<>(
            LongStream.range(0, concurrency).map(user -> origin + user * 1000).boxed().toList());
    long ok = 0;
    long latencySum = 0;
    try (Writer out = Files.newBufferedWriter(folder.resolve(RECORDS))) {
      StringBuilder line = new StringBuilder();
      for (int number = 0; number < requests; number++) {
        long sent = users.remove();
        boolean fails = failEvery > 0 && number % failEvery == failEvery - 1;
        line.setLength(0);
        line.append("{\"metrics\":{");
        long latency = fails ? 0 : appendMetrics(line, random, scale);
        line.append("},\"metadata\":{\"session_num\":")
            .append(number)
            .append(",\"x_request_id\":\"")
            .append(new UUID(random.nextLong(), random.nextLong()))
            .append("\",\"conversation_id\":\"session_")
            .append(number)
            .append("\",\"turn_index\":0,\"request_start_ns\":")
            .append(sent)
            .append(",\"request_end_ns\":")
            .append(sent + latency)
            .append(",\"benchmark_phase\":\"profiling\",\"was_cancelled\":false}");
        out.append(line)
            .append(
                fails
                    ? ",\"error\":{\"code\":503,\"type\":\"Service Unavailable\",\"message\":\""
                        + PROMPT
                        + "\"}}\n"
                    : "}\n");
        users.add(sent + latency);
        ok += fails ? 0 : 1;
        latencySum += latency;
      }
    }
    Files.writeString(
        folder.resolve(SUMMARY),
        summary(ok, latencySum / 1e6 / ok, (Collections.max(users) - origin) / 1e9));
    return folder;
  }

  /** Returns the latency in nanoseconds. */
  private long appendMetrics(StringBuilder line, SplittableRandom random, double scale) {
    long first = Math.round(80e6 * scale * Math.exp(0.1 * random.nextGaussian()));
    long decode = 0;
    line.append("\"inter_chunk_latency\":{\"value\":[");
    for (int i = 1; i < tokens; i++) {
      long gap = Math.round(scale * (9e6 + 2e6 * random.nextDouble()));
      line.append(i > 1 ? "," : "").append(gap / 1e6);
      decode += gap;
    }
    line.append("],\"unit\":\"ms\"},\"time_to_first_token\":{\"value\":")
        .append(first / 1e6)
        .append(",\"unit\":\"ms\"},\"request_latency\":{\"value\":")
        .append((first + decode) / 1e6)
        .append(",\"unit\":\"ms\"},\"inter_token_latency\":{\"value\":")
        .append(decode / 1e6 / (tokens - 1))
        .append(
            ",\"unit\":\"ms\"},\"input_sequence_length\":{\"value\":512,\"unit\":\"tokens\"},\"output_sequence_length\":{\"value\":")
        .append(tokens)
        .append(",\"unit\":\"tokens\"}");
    return first + decode;
  }

  private String summary(long ok, double meanLatency, double seconds) {
    return Text.format(
        """
        {"request_latency": {"unit": "ms", "avg": %s},
         "request_count": {"unit": "requests", "avg": %d},
         "error_request_count": {"unit": "requests", "avg": %d},
         "output_token_throughput": {"unit": "tokens/sec", "avg": %s},
         "input_config": {
           "endpoint": {"model_names": ["acme/Demo-8B"], "type": "chat", "streaming": true, "api_key": "%s", "url": "http://gateway/v1?key=%5$s"},
           "input": {"headers": [["X-Auth", "%5$s"]], "prompt": {"input_tokens": {"mean": 512}, "output_tokens": {"mean": %d}}},
           "loadgen": {"concurrency": %d, "request_count": %d}, "cli_command": "aiperf profile --api-key %5$s"},
         "was_cancelled": false, "error_summary": [], "start_time": "%s"}
        """,
        meanLatency,
        ok,
        requests - ok,
        ok * tokens / seconds,
        SECRET,
        tokens,
        concurrency,
        requests,
        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(start.atOffset(ZoneOffset.UTC)));
  }
}
