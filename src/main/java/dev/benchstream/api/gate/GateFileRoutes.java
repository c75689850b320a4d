package dev.benchstream.api.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.access.Grant;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.gate.Gate;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.api.publish.Publishing;
import dev.benchstream.api.publish.UploadRoutes;
import dev.benchstream.api.publish.UploadSpool;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.ingest.find.FailedAttempt;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.limit.MemoryBudget;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.report.ComparisonDocuments;
import dev.benchstream.report.FailedAttempts;
import dev.benchstream.report.FileRuns;
import dev.benchstream.report.JunitReport;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.Word;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import reactor.core.publisher.Mono;

/** Takes what an upload does, and does with it what {@code gate} would. */
public final class GateFileRoutes {
  private static final int TROUBLE = 2;

  private enum Format implements Word {
    JSON,
    MARKDOWN,
    JUNIT
  }

  private record Candidate(
      List<Run> runs, List<FailedAttempt> attempts, List<Rejection> rejected) {}

  private final Wiring wiring;
  private final GateRoutes gate;
  private final UploadSpool inbox;

  public GateFileRoutes(Wiring wiring, UploadSpool uploads, Links links) {
    this.wiring = wiring;
    gate = new GateRoutes(wiring.catalog(), wiring.clock(), links);
    // Whoever may read may gate, and must not take the places of those who publish.
    inbox = uploads.beside(uploads.limits());
  }

  public List<Route> routes() {
    return List.of(new Route("POST", "/api/v1/gate/files", Grant.Need.READ, this::judge));
  }

  private Mono<Reply> judge(Call call) {
    FindOptions options =
        Publishing.options(
            Publishing.namedCluster(call),
            call,
            "path_labels",
            "branch",
            "base",
            "require_all",
            "format");
    Gate.Target target = new Gate.Target(call.query("branch"), call.query("base"));
    ComparisonReport.IfMissing ifMissing =
        call.flag("require_all")
            ? ComparisonReport.IfMissing.INCOMPLETE
            : ComparisonReport.IfMissing.NOTHING;
    Format format = format(call);
    return inbox.receive(
        call,
        body -> {
          Candidate read = read(body, options);
          ComparisonReport judged = gate.judge(read.runs, target);
          ComparisonReport report =
              judged.lacking(
                  FailedAttempts.among(judged.missing(), read.runs, read.attempts), ifMissing);
          List<Rejection> rejected =
              read.runs.isEmpty() && read.rejected.isEmpty()
                  ? List.of(new Rejection(UploadRoutes.NAME, null, UploadRoutes.NO_RUNS))
                  : FailedAttempts.withoutTheirRejections(read.rejected, read.runs, read.attempts);
          int exitCode = rejected.isEmpty() ? report.exitCode() : TROUBLE;
          Reply reply =
              switch (format) {
                case JSON ->
                    Reply.json(
                        Json.tree(report).put("exit_code", exitCode).putPOJO("rejected", rejected));
                case MARKDOWN ->
                    Reply.of(
                        "text/markdown; charset=utf-8",
                        ComparisonDocuments.forPullRequest(report, rejected)
                            .markdown()
                            .getBytes(UTF_8));
                case JUNIT ->
                    Reply.of(
                        "application/xml; charset=utf-8",
                        JunitReport.of(report, rejected, ifMissing).getBytes(UTF_8));
              };
          return reply.withHeader("Benchstream-Exit-Code", Integer.toString(exitCode));
        });
  }

  private static Format format(Call call) {
    String named = call.query("format");
    if (named != null) {
      return Word.parse(Format.class, named)
          .orElseThrow(() -> new UserError("format must be json, markdown or junit"));
    }
    String accept = Objects.requireNonNullElse(call.header("Accept"), "");
    return accept.startsWith("text/markdown")
        ? Format.MARKDOWN
        : accept.matches("(application|text)/xml.*") ? Format.JUNIT : Format.JSON;
  }

  @SuppressWarnings("try") // The lease is only held.
  private Candidate read(Path body, FindOptions options) throws IOException {
    long room = wiring.memory().largestWork();
    try (FoundRuns finds = UploadRoutes.find(wiring, body, options);
        MemoryBudget.Lease held = wiring.memory().forWork(room)) {
      if (finds.runs().size() > GateRequest.MOST_RUNS) {
        throw new HttpError(
            413,
            "the body holds "
                + finds.runs().size()
                + " runs, and the gate takes "
                + GateRequest.MOST_RUNS);
      }
      List<Rejection> rejected = Collections.synchronizedList(new ArrayList<>(finds.rejections()));
      // The rest of the room is for the search's finds, and for sorting when a run ends.
      List<Run> runs =
          FileRuns.read(
              finds, room / 3, wiring.clock(), rejected::add, event -> {}, (run, files) -> run);
      return new Candidate(runs, finds.attempts(), rejected);
    }
  }
}
