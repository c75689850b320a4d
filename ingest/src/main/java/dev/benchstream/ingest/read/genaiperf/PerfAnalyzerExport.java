package dev.benchstream.ingest.read.genaiperf;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.aiperf.NvidiaSummary;
import dev.benchstream.ingest.read.format.Documents;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.ingest.record.RecordLine;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * perf_analyzer's raw export, which is the only per-request data that genai-perf has. It holds no
 * summary.
 */
public final class PerfAnalyzerExport implements Format {
  private static final AllowList PAYLOAD =
      new AllowList().text("", "model").numbers("", "stream").keys("", "messages prompt input");

  private final AllowList allowList =
      new AllowList()
          .names("", "service_kind experiments.experiment.mode")
          .numbers("", "experiments.experiment.value payload.stream")
          .fileNames("", "endpoint")
          .presence("", "experiments.requests")
          .keys("payload", "messages prompt input")
          .text("", "payload.model");

  @Override
  public AllowList allowList() {
    return allowList;
  }

  @Override
  public boolean recognises(DocNode document) {
    return document.at("experiments").firstItem().hasAny("experiment.mode");
  }

  @Override
  public List<ObjectNode> split(ObjectNode document) {
    return Documents.oneForEach(document, "experiments");
  }

  @Override
  public ReportedRun read(DocNode document) {
    DocNode experiment = document.at("experiments").firstItem().at("experiment");
    Field level =
        experiment.at("mode").word().equals("concurrency") ? Field.CONCURRENCY : Field.REQUEST_RATE;
    Settings settings =
        new Settings()
            .offer(Field.MODEL, document.at("payload.model"))
            .offer(Field.STREAMING, document.at("payload.stream"))
            .offer(level, experiment.at("value"))
            .offer(
                Field.ENDPOINT_TYPE,
                endpointType(document.at("payload")),
                new Source(Source.Kind.TOOL_DEFAULT, "the first request's body"));
    return new ReportedRun(NvidiaSummary.GENAI_PERF, null, settings, Plan.UNKNOWN, null, null);
  }

  private static @Nullable String endpointType(DocNode payload) {
    if (payload.hasAny("messages")) {
      return "chat";
    }
    return payload.hasAny("prompt") ? "completions" : payload.hasAny("input") ? "embeddings" : null;
  }

  @Override
  public Optional<String> requestsKey() {
    return Optional.of("experiments");
  }

  @Override
  public void cutRequests(JsonParser parser, List<ObjectNode> runs, RequestSink sink)
      throws IOException {
    Documents.forEachRun(
        parser,
        "experiments",
        runs.size(),
        run -> {
          if (LenientJson.seek(parser, "requests")) {
            AtomicLong index = new AtomicLong();
            LenientJson.forEachItem(
                parser,
                "requests",
                () -> sink.accept(run, request(parser, index.getAndIncrement(), runs.get(run))));
            LenientJson.finishObject(parser);
          }
        });
  }

  private static RecordLine request(JsonParser parser, long index, ObjectNode run)
      throws IOException {
    LenientJson.require(parser, JsonToken.START_OBJECT, "request " + index);
    long sent = -1;
    LongStream.Builder arrivals = LongStream.builder();
    ReplyReads reads = new ReplyReads();
    for (String key = LenientJson.nextField(parser);
        key != null;
        key = LenientJson.nextField(parser)) {
      if (key.equals("timestamp")) {
        sent = RecordLine.stamp(key, parser.getText());
      } else if (key.equals("response_timestamps")) {
        LenientJson.forEachItem(
            parser,
            key,
            () -> arrivals.add(RecordLine.stamp("response_timestamps", parser.getText())));
      } else if (key.equals("response_outputs")) {
        LenientJson.forEachItem(parser, key, () -> reads.add(parser));
      } else if (key.equals("request_inputs")
          && index == 0
          && parser.isExpectedStartObjectToken()) {
        notePayload(parser, run);
      } else {
        parser.skipChildren();
      }
    }
    long[] stamps = arrivals.build().toArray();
    if (sent < 0 || stamps.length < reads.count()) {
      throw new UserError("request " + index + " lacks its timestamp, or one for each response");
    }
    long[] chunks = reads.withContent().mapToLong(read -> stamps[read]).toArray();
    RecordLine line =
        RecordLine.withId(sent + "-" + index)
            .span(sent, stamps.length == 0 ? sent : stamps[stamps.length - 1]);
    if (reads.reportsError()) {
      return line.outcome(Request.Outcome.FAILED);
    }
    return chunks.length == 0
        ? line.outcome(Request.Outcome.EMPTY)
        : timed(line, sent, chunks, reads.isEventStream() || chunks.length > 1);
  }

  private static RecordLine timed(RecordLine line, long sent, long[] chunks, boolean streamed) {
    line.set(Metric.REQUEST_LATENCY, (chunks[chunks.length - 1] - sent) / 1e6);
    if (streamed) {
      double[] gaps =
          IntStream.range(1, chunks.length)
              .mapToDouble(i -> (chunks[i] - chunks[i - 1]) / 1e6)
              .toArray();
      line.set(Metric.TIME_TO_FIRST_TOKEN, (chunks[0] - sent) / 1e6)
          .gaps(gaps)
          .set(Metric.TIME_TO_SECOND_TOKEN, gaps.length == 0 ? Double.NaN : gaps[0]);
    }
    return line;
  }

  /** The model is named only inside the JSON text of each request's body. */
  private static void notePayload(JsonParser inputs, ObjectNode run) throws IOException {
    if (!LenientJson.seek(inputs, "payload")) {
      return;
    }
    try (JsonParser body = LenientJson.FACTORY.createParser(inputs.getText())) {
      body.nextToken();
      ObjectNode payload = PAYLOAD.filter(body);
      run.set("payload", payload.put("stream", payload.path("stream").asBoolean()));
    } catch (JsonProcessingException | UserError e) {
      run.remove("payload"); // Some other service's body: the model stays unknown.
    }
    inputs.skipChildren();
    LenientJson.finishObject(inputs);
  }
}
