package dev.benchstream.api.publish;

import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.find.PathLabels;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.kafka.RawPublisher;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.publish.Destination;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the routes that publish have in common. */
public final class Publishing {
  private static final int MOST_LISTED = 1_000;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private Publishing() {}

  /** The cluster that the call names, if the caller may publish for it. */
  static String cluster(Call call) {
    String cluster = namedCluster(call);
    if (!call.grant().mayPublish(cluster)) {
      throw new HttpError(403, "the token may not publish for cluster " + cluster);
    }
    return cluster;
  }

  public static String namedCluster(Call call) {
    String cluster = call.query("cluster");
    if (cluster == null) {
      throw new UserError("parameter cluster is required: it says where the benchmark ran");
    }
    return Labels.checkedCluster(cluster);
  }

  /**
   * What the query says about the runs, as the flags of {@code publish} would; {@code others} are
   * the route's own parameters.
   */
  public static FindOptions options(String cluster, Call call, String... others) {
    List<Field> fields =
        Arrays.stream(Field.values())
            .filter(field -> field != Field.LOAD && field != Field.LENGTH_SPREAD)
            .toList();
    call.allowing(
        Stream.of(
                Stream.of("cluster", "label", "backfill"),
                fields.stream().map(Field::word),
                Stream.of(others))
            .flatMap(names -> names)
            .toArray(String[]::new));
    Settings given =
        new Settings().offerLabels(Labels.parse(call.queries("label")), source("label"));
    fields.forEach(field -> given.offer(field, call.query(field.word()), source(field.word())));
    String pattern = call.query("path_labels");

    return new FindOptions(
        cluster, given, pattern == null ? null : new PathLabels(pattern), call.flag("backfill"));
  }

  /** A parameter without a value is true. */
  private static Source source(String parameter) {
    return new Source(Source.Kind.FLAG, "parameter " + parameter);
  }

  /** The raw topic for one call. What Kafka does not take is a 503. */
  static Destination rawTopic(Wiring wiring) {
    RawPublisher publisher = RawPublisher.sharing(wiring.sender());
    return new Destination() {
      @Override
      public void send(RawRecord record) {
        orUnavailable(() -> publisher.send(record));
      }

      @Override
      public void flush() {
        orUnavailable(publisher::flush);
      }
    };
  }

  /** Puts rejections on their topic too: a script may never show its reply to anyone. */
  static void list(
      Wiring wiring, List<Rejection> rejections, @Nullable String run, String cluster) {
    wiring.meters().counter("benchstream.rejections").increment(rejections.size());
    CompletableFuture<?>[] sent =
        rejections.stream()
            .limit(MOST_LISTED)
            .map(
                each ->
                    new Rejection(
                        each.file(),
                        each.line(),
                        each.reason(),
                        each.run() != null ? each.run() : run,
                        cluster))
            .map(each -> wiring.sender().send(Codec.REJECTED, each.run(), each, Map.of()))
            .toArray(CompletableFuture[]::new);
    try {
      CompletableFuture.allOf(sent).orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      throw new HttpError(503, "Kafka did not take a record (" + Faults.describe(e) + ")");
    }
  }

  private static void orUnavailable(Runnable step) {
    try {
      step.run();
    } catch (UserError e) {
      throw new HttpError(503, Faults.describe(e));
    }
  }

  /** 200 if there is no complaint; else 422, with the complaint beside what was done. */
  static Reply reply(Object done, @Nullable String complaint) {
    return complaint == null
        ? Reply.json(done)
        : Reply.json(Json.tree(done).put("error", complaint)).withStatus(422);
  }
}
