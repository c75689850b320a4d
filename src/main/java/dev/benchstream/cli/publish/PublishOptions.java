package dev.benchstream.cli.publish;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.command.FileOptions;
import dev.benchstream.cli.command.KafkaOptions;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.git.Git;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.RawPublisher;
import dev.benchstream.live.JobLabels;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.Filing;
import dev.benchstream.publish.Publication;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The flags that {@code publish} and {@code run} share: what the runs are, and where they go. */
final class PublishOptions {
  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description =
          "Where the benchmarks ran. For publish, the default is what run recorded, or benchstream.yaml says.")
  private @Nullable String cluster;

  @Mixin private FileOptions files;
  @Mixin private KafkaOptions kafka;
  @Mixin private ServerOptions server;

  @Option(
      names = "--backfill",
      description = "These runs are history: judge them, but notify nobody.")
  private boolean backfill;

  @Option(
      names = "--git",
      paramLabel = "DIR",
      description = "Label the runs with this checkout's commit, branch and commit_time.")
  private @Nullable Path repository;

  /** Whether a flag says where runs go, and not what they are. */
  boolean isOfDestination(OptionSpec option) {
    return Stream.of(kafka, server)
        .anyMatch(
            flags ->
                CommandSpec.forAnnotatedObject(flags).findOption(option.longestName()) != null);
  }

  FindOptions findOptions(Terminal terminal) {
    FindOptions flags = files.findOptions(cluster, backfill);
    Settings given = new Settings().offerAll(flags.given());
    UnaryOperator<String> variable = name -> terminal.environment().getOrDefault(name, "").strip();
    Optional<CiJob> job = CiJob.of(variable);
    Optional<PullRequest> proposal = job.flatMap(own -> PullRequest.of(variable, own.branch()));
    if (repository != null) {
      given.offerLabels(
          gitLabels(new Git(repository), job, proposal, given.labels()),
          new Source(Source.Kind.FLAG, "--git"));
    }
    // History was measured by other jobs than the one that sends it.
    if (!backfill) {
      job.ifPresent(own -> given.offerLabels(own.labels(), JobLabels.SOURCE));
      given.offerLabels(JobLabels.node(terminal.environment()), JobLabels.SOURCE);
    }
    // Not even history may put a proposed commit on its target branch.
    if (!backfill || repository != null) {
      proposal.ifPresent(own -> given.offerLabels(Map.of("pr", own.id()), JobLabels.SOURCE));
    }
    return flags.with(given);
  }

  private static Map<String, String> gitLabels(
      Git git, Optional<CiJob> job, Optional<PullRequest> proposal, Map<String, String> given) {
    Git.Commit head = git.commit("HEAD");
    Map<String, String> labels = new HashMap<>(Map.of("commit", head.id()));
    if (head.id().startsWith(given.getOrDefault("commit", ""))) {
      labels.put("commit_time", head.time());
    }
    // A proposal is judged against its target. Otherwise CI checks out a commit, not a branch.
    proposal
        .map(PullRequest::target)
        .or(git::branch)
        .or(() -> job.filter(own -> own.checkedOut(head.id())).map(CiJob::branch))
        .filter(branch -> !branch.isEmpty())
        .ifPresent(branch -> labels.put("branch", branch));
    return labels;
  }

  /**
   * Asks the server how it files what was sent, and passes its warnings on. Through Kafka there is
   * none to ask.
   */
  List<String> warn(Terminal terminal, Publication sent, Instant began) {
    if (kafka.isGiven() || !server.isGiven(terminal) || sent.count() == 0) {
      return List.of();
    }
    long millis = Duration.between(began, terminal.clock().instant()).toMillis();
    List<String> warnings =
        sent.clusters().stream()
            .flatMap(
                each ->
                    ask(
                        server.client(terminal),
                        each,
                        new Filing.Question(sent.filings(each), millis)))
            .distinct()
            .toList();
    warnings.forEach(warning -> terminal.warn(Text.printable(warning)));
    return warnings;
  }

  private static Stream<String> ask(ApiClient client, String cluster, Filing.Question question) {
    try {
      return client
          .post(ApiClient.path("/api/v1/live/warnings", "cluster", cluster), question)
          .path("warnings")
          .valueStream()
          .map(JsonNode::asText);
    } catch (UserError e) {
      return Stream.of(
          "The runs are sent, but the server could not say how it files them: " + e.getMessage());
    }
  }

  /** Checks the flags now, and connects each time it is asked. */
  Supplier<Destination> destination(Terminal terminal) {
    if (kafka.isGiven() && server.isFlagGiven()) {
      throw new UserError("give --kafka or --server, not both");
    }
    if (!kafka.isGiven() && server.isGiven(terminal)) {
      ApiClient client = server.client(terminal);
      return () -> Destination.server(client);
    }
    KafkaSettings settings = kafka.settings();
    return () -> Destination.kafka(RawPublisher.connect(settings));
  }
}
