package dev.benchstream.ingest.find;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The keys of a {@code benchstream.yaml}, in which a {@link JobRecord} describes its runs too. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record FolderRule(
    @Nullable String cluster,
    @Nullable Boolean backfill,
    @Nullable Map<String, @Nullable String> labels,
    @Nullable String model,
    @Nullable String endpointType,
    @Nullable String streaming,
    @Nullable String load,
    @Nullable String concurrency,
    @Nullable String requestRate,
    @Nullable String inputTokens,
    @Nullable String outputTokens,
    @Nullable String lengthSpread,
    @Nullable String dataset,
    @Nullable String tool,
    @Nullable String time,
    @Nullable String timezone) {

  public FolderRule {
    Optional.ofNullable(cluster).ifPresent(Labels::checkedCluster);
  }

  static FolderRule of(@Nullable String cluster, boolean backfill, Settings settings) {
    // With the empty ones, which take a label away.
    Map<String, @Nullable String> labels = new TreeMap<>(settings.offeredLabels());
    return new FolderRule(
        cluster,
        backfill ? true : null,
        labels.isEmpty() ? null : labels,
        settings.text(Field.MODEL),
        settings.text(Field.ENDPOINT_TYPE),
        settings.text(Field.STREAMING),
        settings.text(Field.LOAD),
        settings.text(Field.CONCURRENCY),
        settings.text(Field.REQUEST_RATE),
        settings.text(Field.INPUT_TOKENS),
        settings.text(Field.OUTPUT_TOKENS),
        settings.text(Field.LENGTH_SPREAD),
        settings.text(Field.DATASET),
        settings.text(Field.TOOL),
        settings.text(Field.TIME),
        settings.text(Field.TIMEZONE));
  }

  /** Throws {@link UserError} for a value that its field or label cannot have. */
  Settings settings(Source source) {
    Map<String, String> given = new HashMap<>();
    Objects.requireNonNullElse(labels, Map.<String, @Nullable String>of())
        .forEach(
            (key, value) -> {
              if (value == null) {
                throw new UserError("label " + Text.quote(key) + " has no value");
              }
              given.put(key, value);
            });
    return new Settings()
        .offerLabels(given, source)
        .offer(Field.MODEL, model, source)
        .offer(Field.ENDPOINT_TYPE, endpointType, source)
        .offer(Field.STREAMING, streaming, source)
        .offer(Field.LOAD, load, source)
        .offer(Field.CONCURRENCY, concurrency, source)
        .offer(Field.REQUEST_RATE, requestRate, source)
        .offer(Field.INPUT_TOKENS, inputTokens, source)
        .offer(Field.OUTPUT_TOKENS, outputTokens, source)
        .offer(Field.LENGTH_SPREAD, lengthSpread, source)
        .offer(Field.DATASET, dataset, source)
        .offer(Field.TOOL, tool, source)
        .offer(Field.TIME, time, source)
        .offer(Field.TIMEZONE, timezone, source);
  }

  /** The options, with their gaps filled from this rule. */
  FindOptions fill(FindOptions options, Source source) {
    return new FindOptions(
        options.namedCluster() != null ? options.namedCluster() : cluster,
        new Settings().offerAll(options.given()).offerAll(settings(source)),
        options.pathLabels(),
        options.backfill() || Boolean.TRUE.equals(backfill),
        options.job());
  }
}
