package dev.benchstream.ingest.read.guidellm;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.SettingsTable;
import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.run.WorkloadSetting;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a {@link GuidellmReport} with one benchmark says about the work that was asked for. */
final class GuidellmSettings {
  /** The benchmark's place in its report, from 0, which {@link GuidellmReport#split} notes. */
  static final String POSITION = "position";

  private static final SettingsTable TABLE = SettingsTable.of("guidellm");
  private static final String SPEC = "config.spec";
  private static final int DEFAULT_SWEEP_SIZE = 10;
  private static final double DEFAULT_CAP = 512;
  private static final String DATA_AS_TEXT =
      "benchmarks.config.requests.data benchmarks.benchmarker.requests.data benchmarks.request_loader.data args.data";

  /** Where the versions keep each group of settings. The benchmark's own comes first. */
  private static final Map<String, String> PLACES =
      Map.of(
          "strategy",
              "benchmarks.config.strategy benchmarks.scheduler.strategy benchmarks.args.strategy",
          "backend", "benchmarks.config.backend benchmarks.benchmarker.backend config.spec.backend",
          "profile",
              "benchmarks.config.profile benchmarks.benchmarker.profile benchmarks.args.profile config.spec.profile args.profile",
          "data", DATA_AS_TEXT + " config.spec.data",
          "labels", "config.metadata.labels");

  /** Before 0.7: the command's arguments, and before 0.4 the benchmark's own. */
  private static final String ARGUMENTS = "args benchmarks.args";

  /** Before 0.4. The rest of the worker and of the loader is the model, addresses and data. */
  private static final Map<String, String> OLD_GROUPS =
      Map.of(
          "backend_info",
          "benchmarks.worker.backend_info",
          "data_args",
          "benchmarks.request_loader.data_args");

  private static final String LENGTHS =
      "prompt_tokens output_tokens prompt_tokens_stdev output_tokens_stdev";

  static final AllowList ALLOWED =
      TABLE
          .allowList(GuidellmSettings::places)
          .include(beforeScenarios())
          .unlisted(SPEC, "", TABLE.listed())
          .unlisted(places("strategy"), "strategy", TABLE.listed())
          .unlisted(places("backend"), "backend", TABLE.listed())
          .unlisted(places("data"), "data", TABLE.listed())
          .text("", places("backend.model") + " benchmarks.worker.backend_model args.model")
          .text("", places("backend.request_format") + " args.request_type args.request_format")
          .numbers("", places("backend.stream") + " " + POSITION)
          .numbers("benchmarks", "config.run_index args.strategy_index")
          .numbers(places("strategy"), "streams rate max_concurrency")
          .names("", places("profile.kind") + " " + places("profile.type_") + " args.profile")
          .numbers(places("profile"), "sweep_size")
          .numbers("", "args.rate")
          .pairs(DATA_AS_TEXT, LENGTHS)
          .numbers(places("data"), LENGTHS)
          .fileNames(places("data"), "path source")
          .names(SPEC + ".data", "kind");

  private final DocNode report;
  private final DocNode strategy;

  GuidellmSettings(DocNode report) {
    this.report = report;
    strategy = find("strategy");
  }

  private static AllowList beforeScenarios() {
    AllowList allowed = new AllowList().unlisted(ARGUMENTS, "", TABLE.listed());
    OLD_GROUPS.forEach((group, place) -> allowed.unlisted(place, group, TABLE.listed()));
    return allowed;
  }

  private static String places(String path) {
    String group = path.split("\\.")[0];
    return Arrays.stream(requireNonNull(PLACES.get(group)).split(" "))
        .map(place -> place + path.substring(group.length()))
        .collect(Collectors.joining(" "));
  }

  private DocNode find(String path) {
    return first(places(path));
  }

  private DocNode first(String places) {
    String within = "benchmarks.";
    return DocNode.firstOf(
        Arrays.stream(places.split(" "))
            .map(
                place ->
                    place.startsWith(within)
                        ? report.at("benchmarks").firstItem().at(place.substring(within.length()))
                        : report.at(place))
            .toList());
  }

  /** In throughput mode the concurrency is a cap that need not be reached. */
  Plan plan() {
    boolean idles =
        strategy.at("type_").word().equals("throughput")
            || strategy.at("rampup_duration").positive() != null
            || strategy.at("type_").word().equals("trace");
    return new Plan(null, null, false, idles);
  }

  Settings settings() {
    DocNode groups = groups();
    DocNode model = first(places("backend.model") + " benchmarks.worker.backend_model args.model");
    DocNode start = first("benchmarks.start_time");
    Settings settings =
        TABLE
            .read(groups)
            .offerAll(TABLE.unlisted(withOldArguments(groups), false))
            .offer(Field.MODEL, model)
            .offer(
                Field.TIME, Timestamp.ofEpochSeconds(start.number()).orElse(null), start.source());
    offerEndpoint(settings);
    offerData(settings);
    offerLoad(settings);
    return settings;
  }

  /** The scenario's settings, with the benchmark's own over them. */
  private DocNode groups() {
    ObjectNode groups =
        report.at(SPEC).json() instanceof ObjectNode spec
            ? spec.deepCopy()
            : JsonNodeFactory.instance.objectNode();
    for (String group : PLACES.keySet()) {
      if (groups.get(group) instanceof ObjectNode planned
          && find(group).json() instanceof ObjectNode own) {
        planned.setAll(own);
      } else if (find(group).exists()) {
        groups.set(group, find(group).json());
      }
    }
    return DocNode.root(groups);
  }

  /** For context only: stored series were filed without these. */
  private DocNode withOldArguments(DocNode groups) {
    ObjectNode all = groups.json().deepCopy();
    first(ARGUMENTS).json().forEachEntry(all::putIfAbsent);
    OLD_GROUPS.forEach(
        (group, place) -> {
          if (first(place).exists()) {
            all.putIfAbsent(group, first(place).json());
          }
        });
    return DocNode.root(all);
  }

  private void offerEndpoint(Settings settings) {
    DocNode format =
        first(places("backend.request_format") + " args.request_format args.request_type");
    Stream.of(
            "chat",
            "completions",
            "embeddings",
            "responses",
            "transcriptions",
            "translations",
            "pooling")
        .filter(format.word()::contains)
        .findFirst()
        // The stored series of reports from before 0.7 name no endpoint, and are of the default
        // one.
        .filter(kind -> !kind.equals("chat") || report.hasAny(SPEC))
        .ifPresent(kind -> settings.offer(Field.ENDPOINT_TYPE, kind, format.source()));
    DocNode stream = find("backend.stream");
    settings.offer(
        Field.STREAMING, Objects.equals(stream.flag(), false) ? false : null, stream.source());
  }

  private void offerData(Settings settings) {
    List<DocNode> sources = find("data").items();
    DocNode synthetic =
        sources.stream()
            .filter(each -> each.hasAny("prompt_tokens"))
            .findFirst()
            .orElse(find("data").firstItem());
    String names =
        sources.stream()
            .flatMap(
                each ->
                    each.hasAny("prompt_tokens")
                        ? Stream.of(Workload.SYNTHETIC)
                        : each.first("path", "source", "kind").items().stream().map(DocNode::word))
            .collect(Collectors.joining("+"));
    String spread =
        Stream.of("prompt_tokens_stdev", "output_tokens_stdev")
            .filter(name -> synthetic.at(name).positive() != null)
            .map(
                name ->
                    (name.startsWith("prompt") ? "input" : "output")
                        + " stddev "
                        + synthetic.at(name).word())
            .collect(Collectors.joining(", "));
    settings
        .offer(
            Field.DATASET,
            names.isEmpty() ? null : SettingsTable.shortened(names),
            synthetic.source())
        .offer(Field.INPUT_TOKENS, synthetic.at("prompt_tokens").positive(), synthetic.source())
        .offer(Field.OUTPUT_TOKENS, synthetic.at("output_tokens").positive(), synthetic.source())
        .offer(Field.LENGTH_SPREAD, spread.isEmpty() ? null : spread, synthetic.source());
  }

  private void offerLoad(Settings settings) {
    Source source = strategy.source();
    Double cap = strategy.at("max_concurrency").positive();
    switch (strategy.at("type_").word()) {
      case "synchronous" -> settings.offer(Field.CONCURRENCY, 1, source);
      case "concurrent" ->
          settings.offer(Field.CONCURRENCY, strategy.at("streams").positive(), source);
      case "throughput" ->
          settings
              .offer(Field.CONCURRENCY, cap, source)
              .offer(Field.LOAD, cap == null ? Workload.Load.UNLIMITED : null, source);
      case "trace" -> settings.offer(Field.LOAD, Workload.Load.FIXED_SCHEDULE, source);
      default -> {
        settings.offer(Field.REQUEST_RATE, strategy.at("rate").positive(), source);
        settings.offer(Field.CONCURRENCY, Objects.equals(cap, DEFAULT_CAP) ? null : cap, source);
        offerSweepPosition(settings);
      }
    }
  }

  private void offerSweepPosition(Settings settings) {
    DocNode profile =
        first(places("profile.kind") + " " + places("profile.type_") + " args.profile");
    Long position =
        first("benchmarks.config.run_index benchmarks.args.strategy_index " + POSITION).count();
    // A scenario that names no profile is a sweep.
    boolean sweep = profile.exists() ? profile.word().equals("sweep") : report.hasAny(SPEC);
    if (sweep) {
      Long size = first(places("profile.sweep_size") + " args.rate").firstItem().count();
      settings.offerLabels(
          Map.of(
              WorkloadSetting.SWEEP_POSITION.label(),
              (Objects.requireNonNullElse(position, 0L) + 1)
                  + "/"
                  + Objects.requireNonNullElse(size, DEFAULT_SWEEP_SIZE)),
          profile.source());
    }
  }
}
