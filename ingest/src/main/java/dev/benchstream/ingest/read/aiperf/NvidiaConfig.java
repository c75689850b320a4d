package dev.benchstream.ingest.read.aiperf;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.SettingsTable;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Workload;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code input_config} of aiperf and genai-perf. Each field is looked for in every layout,
 * newest first.
 */
final class NvidiaConfig {
  private static final Source DEFAULT = new Source(Source.Kind.TOOL_DEFAULT, "aiperf's default");
  private static final Set<String> SINGLE_REQUEST_DATA = Set.of("", "single_turn", "random_pool");
  private static final SettingsTable BOTH =
      SettingsTable.of(NvidiaSummary.AIPERF, NvidiaSummary.GENAI_PERF);
  private static final SettingsTable AIPERF = SettingsTable.of(NvidiaSummary.AIPERF);
  private static final SettingsTable GENAI_PERF = SettingsTable.of(NvidiaSummary.GENAI_PERF);

  private final DocNode config;
  private final boolean aiperf;
  private final List<DocNode> measuredPhases;
  private final DocNode phase;
  private final NvidiaPrompts prompts;

  NvidiaConfig(DocNode config, boolean aiperf) {
    this.config = config;
    this.aiperf = aiperf;
    measuredPhases = config.at("phases").items().stream().filter(each -> !isWarmup(each)).toList();
    phase = measuredPhases.isEmpty() ? config.at("phases[profiling]") : measuredPhases.get(0);
    prompts = new NvidiaPrompts(config);
  }

  static AllowList allowList(String root) {
    return NvidiaPrompts.allowList(root)
        .include(BOTH.allowList(path -> root + "." + path))
        .unlisted(root, "", BOTH.listed())
        .text(
            root,
            "models.items.name endpoint.model_names model_names model endpoint.type endpoint_type")
        .names(root, "phases.name phases.kind phases.type")
        .numbers(
            root,
            "endpoint.streaming streaming concurrency session_concurrency request_rate request_count warmup_request_count"
                + " input.fixed_schedule datasets.turns datasets.turns.mean datasets.turns.value input.conversation.turn.mean"
                + " input.sessions.turns.mean session_turns_mean perf_analyzer.warmup_request_count")
        .numbers(root + ".phases", "concurrency rate requests exclude_from_results")
        .numbers(
            root + ".loadgen",
            "concurrency request_rate user_centric_rate request_count warmup_request_count")
        .numbers(root + ".perf_analyzer.stimulus", "concurrency session_concurrency request_rate")
        .keys(root + ".perf_analyzer.stimulus", "fixed_schedule")
        .presence(root + ".phases", "duration sessions rate_series")
        .presence(root + ".loadgen", "benchmark_duration");
  }

  private static boolean isWarmup(DocNode phase) {
    return phase.at("exclude_from_results").isTrue()
        || phase.first("kind", "name").word().equals("warmup");
  }

  private List<DocNode> models() {
    List<DocNode> named =
        config.at("models.items").items().stream()
            .map(item -> item.at("name"))
            .filter(DocNode::exists)
            .toList();
    return Stream.of(
            named,
            config.at("endpoint.model_names").items(),
            config.at("model_names").items(),
            config.at("model").items())
        .filter(models -> !models.isEmpty())
        .findFirst()
        .orElse(List.of(config.at("model")));
  }

  DocNode firstModel() {
    return models().get(0);
  }

  DocNode concurrency() {
    return phase
        .at("concurrency")
        .or(
            config.first(
                "loadgen.concurrency",
                "perf_analyzer.stimulus.concurrency",
                "perf_analyzer.stimulus.session_concurrency",
                "concurrency",
                "session_concurrency"));
  }

  Settings settings() {
    Settings settings = new Settings().offer(Field.MODEL, firstModel());
    DocNode type = config.first("endpoint.type", "endpoint_type");
    DocNode streaming = config.first("endpoint.streaming", "streaming");
    settings.offer(Field.ENDPOINT_TYPE, type).offer(Field.STREAMING, streaming);
    offerLoad(settings);
    if (config.exists()) {
      prompts.offerTo(settings);
    }
    if (aiperf && config.exists()) {
      // aiperf writes only what was set, and a default must equal the same value set by hand.
      settings.offer(Field.ENDPOINT_TYPE, "chat", DEFAULT).offer(Field.STREAMING, false, DEFAULT);
    }
    return settings.offerAll(labels());
  }

  private Settings labels() {
    if (!(config.json() instanceof ObjectNode all)) {
      return new Settings();
    }
    ObjectNode measured = all.objectNode().setAll(all);
    measured.putArray("phases").addAll(measuredPhases.stream().map(DocNode::json).toList());
    DocNode own = new DocNode(measured, config.path());
    return (aiperf ? AIPERF : GENAI_PERF).read(own).offerAll(BOTH.unlisted(own, aiperf));
  }

  private void offerLoad(Settings settings) {
    if (measuredPhases.stream()
                .map(
                    each ->
                        List.of(
                            each.at("type").word(),
                            each.at("concurrency").word(),
                            each.at("rate").word()))
                .distinct()
                .count()
            > 1
        || phase.hasAny("rate_series")) {
      settings.offer(Field.LOAD, Field.MIXED_LOAD, config.at("phases").source());
      return;
    }
    DocNode concurrency = concurrency();
    DocNode rate =
        phase
            .at("rate")
            .or(
                config.first(
                    "loadgen.request_rate",
                    "loadgen.user_centric_rate",
                    "perf_analyzer.stimulus.request_rate",
                    "request_rate"));
    Optional<DocNode> schedule = schedule();
    // genai-perf writes its default of 1 whatever paces the requests.
    boolean mereDefault =
        !aiperf
            && Objects.equals(concurrency.positive(), 1.0)
            && (schedule.isPresent() || rate.positive() != null);
    settings.offer(
        Field.CONCURRENCY, mereDefault ? null : concurrency.positive(), concurrency.source());
    if (schedule.isPresent()) {
      settings.offer(Field.LOAD, Workload.Load.FIXED_SCHEDULE, schedule.get().source());
    } else {
      settings.offer(Field.REQUEST_RATE, rate);
    }
    if (phase.at("type").word().equals("concurrency")) {
      settings.offer(Field.CONCURRENCY, 1, DEFAULT);
    }
  }

  private Optional<DocNode> schedule() {
    boolean paced = hasSessions() || Objects.requireNonNullElse(concurrency().positive(), 1.0) > 1;
    return Stream.of(
            Optional.of(phase.at("type")).filter(type -> type.word().equals("fixed_schedule")),
            Stream.of("input.fixed_schedule", "perf_analyzer.stimulus.fixed_schedule")
                .map(config::at)
                .filter(DocNode::isTrue)
                .findFirst(),
            Optional.of(prompts.source())
                .filter(source -> source.word().equals("payload") && !paced))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private boolean hasSessions() {
    return config
            .first("perf_analyzer.stimulus.session_concurrency", "session_concurrency")
            .positive()
        != null;
  }

  Plan plan() {
    // With a duration or a number of conversations, a request count is only a cap.
    boolean counted =
        !config.hasAny("loadgen.benchmark_duration")
            && measuredPhases.stream().noneMatch(each -> each.hasAny("duration", "sessions"));
    Long requests = total(measuredPhases, config.first("loadgen.request_count", "request_count"));
    Long warmup =
        total(
            config.at("phases").items().stream().filter(NvidiaConfig::isWarmup).toList(),
            config.first(
                "loadgen.warmup_request_count",
                "perf_analyzer.warmup_request_count",
                "warmup_request_count"));
    return new Plan(counted ? requests : null, warmup, prompts.lengthEnforced(), idlesByDesign());
  }

  private static @Nullable Long total(List<DocNode> phases, DocNode otherwise) {
    List<DocNode> counts =
        phases.isEmpty()
            ? List.of(otherwise)
            : phases.stream().map(each -> each.at("requests")).toList();
    return counts.stream().anyMatch(count -> count.positive() == null)
        ? null
        : counts.stream().mapToLong(count -> requireNonNull(count.count())).sum();
  }

  private boolean idlesByDesign() {
    return prompts.turns() > 1
        || hasSessions()
        || schedule().isPresent()
        || !SINGLE_REQUEST_DATA.contains(prompts.fileFormat())
        || prompts.publicName().word().contains("trace")
        || phase.at("type").word().equals("user_centric")
        || phase.hasAny("concurrency_ramp", "prefill_ramp", "prefill_concurrency", "adaptive_scale")
        || config.hasAny(
            "scenario",
            "loadgen.user_centric_rate",
            "loadgen.concurrency_ramp_duration",
            "loadgen.prefill_concurrency");
  }
}
