package dev.benchstream.api.publish;

import dev.benchstream.access.Grant;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.ingest.history.HistoryFile;
import dev.benchstream.ingest.history.HistoryOptions;
import dev.benchstream.limit.MemoryBudget;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.HistoryImport;
import dev.benchstream.publish.Publication;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Takes an archive of result folders, or one result file, and does with it what {@code publish}
 * would.
 */
public final class UploadRoutes {
  /** Stands for the body in messages, in place of a path of the server's. */
  public static final String NAME = "upload";

  /** The chunks of lines that are read ahead while a run is sent. */
  private static final long SENDING_BYTES = 24 << 20;

  /** What a run takes until the reply has listed it. */
  private static final long RUN_BYTES = 8 << 10;

  public static final String NO_RUNS =
      "no runs found; the body must be a tar, tar.gz or zip of result folders, or one result file, and not a form";

  private final Wiring wiring;
  private final UploadSpool inbox;

  public UploadRoutes(Wiring wiring, UploadSpool inbox) {
    this.wiring = wiring;
    this.inbox = inbox;
  }

  public List<Route> routes() {
    return List.of(new Route("POST", "/api/v1/uploads", Grant.Need.PUBLISH, this::upload));
  }

  @SuppressWarnings("try") // A lease is only held.
  private Mono<Reply> upload(Call call) {
    String cluster = Publishing.cluster(call);
    FindOptions options =
        Publishing.options(cluster, call, "path_labels", "column", "series_names");
    HistoryOptions reading = HistoryOptions.of(columns(call), call.query("series_names"));
    return inbox.receive(
        call,
        body -> {
          try (FoundRuns finds = find(wiring, body, options);
              MemoryBudget.Lease room =
                  wiring
                      .memory()
                      .forWork(
                          finds.others().isEmpty()
                              ? SENDING_BYTES
                                  + RUN_BYTES * (finds.runs().size() + finds.failures().size())
                              : HistoryFile.MOST_BYTES)) {
            Instant began = wiring.clock().instant();
            Destination topic = Publishing.rawTopic(wiring);
            Publication done =
                new HistoryImport(finds, reading, List.of())
                    .send(
                        Publication.send(finds, topic, wiring.clock(), (run, bytes) -> {}),
                        topic,
                        wiring.clock(),
                        (rows, of) -> {});
            Publishing.list(wiring, done.rejected(), null, cluster);
            return Publishing.reply(
                Json.tree(done)
                    .putPOJO(
                        "warnings",
                        new FilingRoutes(wiring).warnings(cluster, done.filings(cluster), began)),
                complaint(done));
          }
        });
  }

  private static Map<String, String> columns(Call call) {
    Map<String, String> renames = new HashMap<>();
    for (String pair : call.queries("column")) {
      int equals = pair.indexOf('=');
      if (equals < 0) {
        throw new UserError("column " + Text.quote(pair) + " is not of the form HEADING=NAME");
      }
      renames.put(pair.substring(0, equals), pair.substring(equals + 1));
    }
    return renames;
  }

  // What an archive unpacks to is not known beforehand, so each is given room for the worst.
  @SuppressWarnings("try") // A lease is only held.
  public static FoundRuns find(Wiring wiring, Path body, FindOptions options) throws IOException {
    try (MemoryBudget.Lease room = wiring.memory().forWork(wiring.memory().largestWork())) {
      return RunFinder.findWithin(wiring.memory().largestWork() / 3, body, NAME, options)
          .orElseThrow(
              () ->
                  new HttpError(
                      413,
                      "the upload holds more files and results than the server has memory for; send it in parts, or use `benchstream publish`"));
    }
  }

  private static @Nullable String complaint(Publication done) {
    if (!done.rejected().isEmpty()) {
      return Text.count(done.count(), "run")
          + " kept, "
          + Text.count(done.rejected().size(), "rejection")
          + "; the first is "
          + done.rejected().get(0);
    }
    return done.count() == 0 ? NO_RUNS : null;
  }
}
