package dev.benchstream.ingest.raw;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.normalize.Normalizer;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.schemas.event.Normalized;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RunEvent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunEncoderTest {
  private final List<Rejection> rejected = new ArrayList<>();

  private RunEncoder encoder() {
    return new RunEncoder(
        FindOptions.forCluster("lab").context("out/m-openai-chat-concurrency8", new Settings()),
        null,
        "f",
        rejected::add,
        Published.CLOCK);
  }

  private static List<Normalized> normalized(List<RawRecord> records) {
    return records.stream()
        .flatMap(record -> Normalizer.normalize(record, "raw").stream())
        .toList();
  }

  private List<Object> outcome(List<String> chunks) {
    rejected.clear();
    RunEncoder encoder = encoder();
    List<RawRecord> records = new ArrayList<>();
    chunks.forEach(chunk -> records.addAll(encoder.lines(chunk.getBytes(UTF_8))));
    encoder.finish(null).ifPresent(records::add);
    List<Normalized> events = normalized(records);
    return List.of(
        Published.requests(events),
        events.stream().filter(event -> !(event instanceof RunEvent.Requests)).toList(),
        List.copyOf(rejected));
  }

  @Property(seed = "6", tries = 200)
  void whereChunksEndChangesNothing(@ForAll Random random) {
    List<String> lines =
        IntStream.range(0, 1 + random.nextInt(30))
            .mapToObj(
                i ->
                    switch (random.nextInt(7)) {
                      case 0 -> Samples.failure(i);
                      case 1 -> Samples.line(i).replace("x_request_id", "other");
                      case 2 -> Samples.line(i).substring(0, 40) + "\n";
                      case 3 -> "\n";
                      default -> Samples.line(random.nextInt(20));
                    })
            .toList();
    String marked =
        lines.stream()
            .map(line -> line + (random.nextInt(3) == 0 ? "|" : ""))
            .collect(Collectors.joining());
    assertThat(outcome(List.of(marked.split("\\|"))))
        .isEqualTo(outcome(List.of(String.join("", lines))));
  }

  @Test
  void aLiveRunAndItsFilesAreOneRun(@TempDir Path folder) {
    String summary = Samples.aiperf(Samples.PHASES);
    RunEncoder live = encoder();
    assertThat(live.start()).isEmpty();
    List<RawRecord> records = new ArrayList<>(live.lines(Samples.line(0).getBytes(UTF_8)));
    assertThat(((RunEvent.Started) normalized(records).get(0)).description().workload().model())
        .isEqualTo("m");
    records.addAll(live.lines((Samples.line(1) + Samples.line(2)).getBytes(UTF_8)));
    records.add(live.finish(ToolDocument.read(summary.getBytes(UTF_8))).orElseThrow());

    Published.write(folder, "a.jsonl", Samples.records());
    Published.write(folder, "a.json", summary);
    Published.Outcome later = Published.of(folder).only();
    assertThat(Published.requests(normalized(records))).isEqualTo(later.requests());
    assertThat(normalized(records)).last().isEqualTo(later.finished());
  }

  @Test
  void aLongChunkIsCutIntoMessagesThatKafkaTakes() {
    String lines =
        IntStream.range(0, 5000)
            .mapToObj(i -> Samples.line(i).replace("\"id-" + i + "\"", "null"))
            .collect(Collectors.joining());
    List<RawRecord> records = encoder().lines(lines.getBytes(UTF_8));
    assertThat(records)
        .hasSize(3)
        .allMatch(record -> record.value().length <= RequestPacker.MAX_VALUE_BYTES);
    assertThat(Published.requests(normalized(records)))
        .extracting(Request::id)
        .hasSize(5000)
        .doesNotHaveDuplicates();
  }

  @Test
  void aFloodOfBadLinesIsSummedUp() {
    RunEncoder encoder = encoder();
    assertThat(encoder.lines("x\n".repeat(250).getBytes(UTF_8))).isEmpty();
    assertThat(encoder.finish(null)).isEmpty();
    assertThat(rejected).hasSize(101).last().asString().contains("150 more bad lines");
  }
}
