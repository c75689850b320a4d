package dev.benchstream.cli.command;

import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.find.PathLabels;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Source;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what result files leave unsaid, or override what they say. */
public final class FileOptions {
  @Option(
      names = "--label",
      paramLabel = "K=V",
      description = "A label for every run, such as gpu=H100 or commit=3f9c2ab.")
  private List<String> labels = new ArrayList<>();

  @Option(
      names = "--path-labels",
      paramLabel = "PATTERN",
      description = "Takes labels from paths, as in '{backend}/{date}_{commit}/**'.")
  private @Nullable String pathLabels;

  @Option(
      names = "--model",
      paramLabel = "NAME",
      description = "Overrides the model that the files name.")
  private @Nullable String model;

  @Option(names = "--concurrency", paramLabel = "N", description = "Overrides the concurrency.")
  private @Nullable String concurrency;

  @Option(
      names = "--request-rate",
      paramLabel = "N",
      description = "Overrides the requests per second.")
  private @Nullable String requestRate;

  @Option(
      names = "--input-tokens",
      paramLabel = "N",
      description = "Overrides the requested input length.")
  private @Nullable String inputTokens;

  @Option(
      names = "--output-tokens",
      paramLabel = "N",
      description = "Overrides the requested output length.")
  private @Nullable String outputTokens;

  @Option(
      names = "--endpoint-type",
      paramLabel = "TYPE",
      description = "Overrides the endpoint type, such as chat.")
  private @Nullable String endpointType;

  @Option(
      names = "--streaming",
      paramLabel = "true|false",
      description = "Overrides whether replies were streamed.")
  private @Nullable String streaming;

  @Option(names = "--dataset", paramLabel = "NAME", description = "Overrides the data set's name.")
  private @Nullable String dataset;

  @Option(
      names = "--tool",
      paramLabel = "NAME",
      description = "The load generator, for plain events and histories.")
  private @Nullable String tool;

  @Option(
      names = "--time",
      paramLabel = "TIME",
      description = "Overrides when the run began, as in 2026-03-01T14:30:00Z.")
  private @Nullable String time;

  @Option(
      names = "--timezone",
      paramLabel = "ZONE",
      description = "The zone of times that name none, as in Asia/Tokyo. Default: this machine's.")
  private @Nullable String timezone;

  /** For commands that involve no cluster. */
  public FindOptions local() {
    return findOptions(FindOptions.LOCAL, false);
  }

  /** Throws {@link UserError} for a flag with a bad value. */
  public FindOptions findOptions(@Nullable String cluster, boolean backfill) {
    Settings given =
        new Settings().offerLabels(Labels.parse(labels), new Source(Source.Kind.FLAG, "--label"));
    BiConsumer<Field, @Nullable String> flag =
        (field, value) ->
            given.offer(
                field, value, new Source(Source.Kind.FLAG, "--" + field.word().replace('_', '-')));
    flag.accept(Field.MODEL, model);
    flag.accept(Field.CONCURRENCY, concurrency);
    flag.accept(Field.REQUEST_RATE, requestRate);
    flag.accept(Field.INPUT_TOKENS, inputTokens);
    flag.accept(Field.OUTPUT_TOKENS, outputTokens);
    flag.accept(Field.ENDPOINT_TYPE, endpointType);
    flag.accept(Field.STREAMING, streaming);
    flag.accept(Field.DATASET, dataset);
    flag.accept(Field.TOOL, tool);
    flag.accept(Field.TIME, time);
    flag.accept(Field.TIMEZONE, timezone);
    given.offer(
        Field.TIMEZONE,
        ZoneId.systemDefault(),
        new Source(Source.Kind.TOOL_DEFAULT, "the reading machine's zone"));
    return new FindOptions(
        cluster, given, pathLabels == null ? null : new PathLabels(pathLabels), backfill);
  }
}
