package dev.benchstream.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.stats.RunStatistics;
import dev.benchstream.ingest.record.RecordBatch;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.RunFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What one request of 150 tokens costs in each stage, on one core. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(StageBenchmarks.REQUESTS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class StageBenchmarks {
  // Enough for inter-chunk latency to spend most of its time in the sketch, as in a large run.
  static final int REQUESTS = 20_000;

  private byte[] lines;
  private RunEvent.Requests batch;
  private byte[] encoded;

  @Setup
  public void prepare() throws IOException {
    lines = Files.readAllBytes(new Bench().run(REQUESTS).resolve(RunFiles.RECORDS));
    batch = new RunEvent.Requests("run", normalize(), List.of());
    encoded = encode();
  }

  @Benchmark
  public List<Request> normalize() {
    RecordBatch read = RecordBatch.read(lines, lines.length);
    return read.requests(read.ids(0L));
  }

  /** The yardstick for the one above: a tree for each line. */
  @Benchmark
  public int jacksonTrees() throws IOException {
    return Json.MAPPER.readerFor(JsonNode.class).readValues(lines).readAll().size();
  }

  @Benchmark
  public byte[] encode() {
    return Codec.REQUESTS.encode(batch);
  }

  @Benchmark
  public RunEvent decode() {
    return Codec.REQUESTS.decode(encoded);
  }

  @Benchmark
  public Object aggregate() {
    RunStatistics statistics = new RunStatistics();
    batch.requests().forEach(statistics::add);
    return statistics.metrics();
  }
}
