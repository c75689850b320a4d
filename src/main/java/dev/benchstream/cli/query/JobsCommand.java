package dev.benchstream.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.analyze.job.Dispatch;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import java.time.Clock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists a server's jobs and workers, and starts or cancels a job. */
@Command(
    description =
        "List the reruns and searches that are wanted, running and done, and the workers; or start or cancel one.")
public final class JobsCommand extends QueryCommand {
  @Option(names = "--cluster", paramLabel = "NAME", description = "Only this cluster.")
  private @Nullable String cluster;

  @Option(
      names = "--state",
      paramLabel = "STATE,...",
      description = "Of wanted, running, done, failed and cancelled. Default: all")
  private @Nullable String states;

  @Option(names = "--limit", paramLabel = "N", description = "Default: 30")
  private int limit = 30;

  @ArgGroup private @Nullable Change change;

  @Option(
      names = "--author",
      paramLabel = "NAME",
      description = "Who starts or cancels. Default: your user name")
  private String author = System.getProperty("user.name");

  private static final class Change {
    @Option(
        names = "--bisect",
        paramLabel = "PROBLEM",
        description = "Have a worker search for this problem's commit.")
    private @Nullable String bisect;

    @Option(
        names = "--rerun",
        paramLabel = "PROBLEM",
        description = "Have a worker run this problem's worst series again.")
    private @Nullable String rerun;

    @Option(
        names = "--rerun-series",
        paramLabel = "SERIES",
        description = "Have a worker run this series' latest commit again.")
    private @Nullable String series;

    @Option(
        names = "--cancel",
        paramLabel = "JOB",
        description = "End this job, and the run that it has in hand.")
    private @Nullable String cancel;
  }

  @Override
  JsonNode fetch(ApiClient api, Clock clock) {
    if (change == null) {
      ObjectNode answer =
          (ObjectNode)
              api.get(
                  ApiClient.path(
                      "/api/v1/jobs", "cluster", cluster, "state", states, "limit", limit));
      return answer.setAll(
          (ObjectNode) api.get(ApiClient.path("/api/v1/workers", "cluster", cluster)));
    }
    ObjectNode request = Json.MAPPER.createObjectNode().put("author", author);
    return change.cancel != null
        ? api.post("/api/v1/jobs/" + ApiClient.encode(change.cancel) + "/cancel", request)
        : api.post(
            "/api/v1/jobs",
            request
                .put("kind", change.bisect != null ? "bisect" : "rerun")
                .put("problem", change.bisect != null ? change.bisect : change.rerun)
                .put("series", change.series));
  }

  @Override
  Document show(JsonNode answer) {
    if (change != null) {
      return new Document().table(table(Stream.of(answer)));
    }
    Document document = new Document().table(table(answer.path("jobs").valueStream()));
    if (answer.path("jobs").isEmpty()) {
      document.paragraph("No jobs.");
    }
    Table workers = new Table("Worker", "Cluster", "Runs only", "Last heard", "Job");
    for (JsonNode row : answer.path("workers")) {
      Worker worker = as(Worker.class, row);
      workers.row(
          worker.name(),
          worker.cluster(),
          worker.match().terms().isEmpty() ? null : worker.match(),
          worker.seen(),
          text(row.path("job")));
    }
    document.table(workers);
    if (answer.path("workers").isEmpty()) {
      document.paragraph("No worker is alive; benchstream worker starts one.");
    }
    for (JsonNode row : answer.path("budgets")) {
      Dispatch.Budget budget = as(Dispatch.Budget.class, row);
      document.line(
          Text.format(
              "Cluster %s has made %d of its %s in the last 24 hours.",
              budget.cluster(), budget.used(), Text.count(budget.runs(), "run")));
    }
    return document;
  }

  static Table table(Stream<JsonNode> jobs) {
    Table table =
        new Table("Job", "Kind", "State", "Opened", "Commits", "Series", ">Runs", "Worker", "Note");
    jobs.forEach(
        row -> {
          Job job = as(Job.class, row);
          Job.Order order = job.order();
          table.row(
              job.id(),
              order.kind(),
              job.state(),
              job.opened(),
              (order.good() == null ? "" : Commits.brief(order.good()) + "..")
                  + Commits.brief(order.commit()),
              Diagnosis.describe(order.points()),
              job.runs(),
              order.byHand()
                  ? order.author() + ", by hand"
                  : job.lease() == null ? null : job.lease().name(),
              row.hasNonNull("waits_for") ? row.get("waits_for").asText() : job.reason());
        });
    return table;
  }
}
