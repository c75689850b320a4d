package dev.benchstream.ingest.find;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.benchstream.ingest.file.Folder;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.find.part.RunParts;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.inferenceperf.InferencePerfConfig;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What the files around a run's results say about it. */
final class SideFiles {

  private static final String DEPLOYMENT = "deployment_config.json";

  private static final AllowList FIELDS =
      new AllowList()
          .names("", "kind mode phases.phase_kind")
          .text("", "model")
          .numbers("", "stream phases.start_ns")
          .numbers(
              "",
              "tensor_parallelism data_parallelism prefill_tensor_parallelism prefill_data_parallelism decode_tensor_parallelism decode_data_parallelism");

  private interface Reading {
    void offer(JsonParser parser, Settings settings, Source source) throws IOException;
  }

  private final Map<Folder, Optional<Settings>> deployments = new HashMap<>();
  private final SkippedFiles ledger;

  SideFiles(SkippedFiles ledger) {
    this.ledger = ledger;
  }

  void offerTo(Settings settings, RunParts run) {
    Folder folder = run.home.folder();
    folder.upwards().stream()
        .flatMap(
            each ->
                deployments
                    .computeIfAbsent(
                        each,
                        unused ->
                            each.file(DEPLOYMENT).map(file -> read(file, SideFiles::deployment)))
                    .stream())
        .findFirst()
        .ifPresent(settings::offerAll);
    if (run.summary != null && run.tool().equals("inference-perf")) {
      folder
          .file(InferencePerfConfig.nameBeside(run.home.name()))
          .ifPresent(file -> settings.offerAll(config(file, run)));
    } else if (run.records == null) {
      // It has epoch stamps, where the summary has local times.
      folder
          .file(Head.MANIFEST_NAME)
          .ifPresent(file -> settings.offerAll(read(file, SideFiles::manifest)));
    } else if (!run.hasExactSummary() && run.config == null) {
      // The directory's name has lost the model's slashes.
      folder
          .file(WorkloadGuess.PROMPTS)
          .ifPresent(file -> settings.offerAll(read(file, SideFiles::firstPayload)));
    }
  }

  /** Throws {@link UserError}, as without its settings a run would join the wrong series. */
  private static Settings config(SourceFile file, RunParts run) {
    try {
      return InferencePerfConfig.read(file, run.home.name());
    } catch (IOException | UserError e) {
      throw new UserError(file.name() + " beside it: " + SkippedFiles.describe(e), e);
    }
  }

  private Settings read(SourceFile file, Reading reading) {
    Settings settings = new Settings();
    try (JsonParser parser = LenientJson.FACTORY.createParser(file.openText())) {
      parser.nextToken();
      reading.offer(parser, settings, new Source(Source.Kind.FILE, file.name()));
    } catch (IOException | UserError e) {
      // The others only refine what is known anyway, but the GPU count decides the series.
      if (file.name().equals(DEPLOYMENT)) {
        ledger.reject(file.shown(), e);
      }
    }
    return settings;
  }

  private static void deployment(JsonParser parser, Settings settings, Source source)
      throws IOException {
    DocNode config = DocNode.root(FIELDS.filter(parser));
    if (config.at("mode").word().equals("aggregated")) {
      settings.offerLabels(Map.of("gpus", Long.toString(gpus(config, ""))), source);
    } else if (config.hasAny("prefill_tensor_parallelism", "decode_tensor_parallelism")) {
      long prefill = gpus(config, "prefill_");
      long decode = gpus(config, "decode_");
      settings.offerLabels(
          Map.of(
              "gpus",
              Long.toString(prefill + decode),
              "prefill_gpus",
              Long.toString(prefill),
              "decode_gpus",
              Long.toString(decode)),
          source);
    }
  }

  private static long gpus(DocNode config, String role) {
    Double tensor = config.at(role + "tensor_parallelism").positive();
    Double data = config.at(role + "data_parallelism").positive();
    if (tensor == null || data == null) {
      throw new UserError(
          "the GPU count needs " + role + "tensor_parallelism and " + role + "data_parallelism");
    }
    return Math.round(tensor * data);
  }

  private static void manifest(JsonParser parser, Settings settings, Source source)
      throws IOException {
    DocNode.root(FIELDS.filter(parser)).at("phases").items().stream()
        .filter(phase -> phase.at("phase_kind").word().equals("profiling"))
        .map(phase -> phase.at("start_ns").positive())
        .filter(Objects::nonNull)
        .findFirst()
        .flatMap(nanos -> Timestamp.ofEpochSeconds(nanos / 1e9))
        .ifPresent(start -> settings.offer(Field.TIME, start, source));
  }

  private static void firstPayload(JsonParser parser, Settings settings, Source source)
      throws IOException {
    for (String list : List.of("data", "payloads")) {
      if (!LenientJson.seek(parser, list) || parser.nextToken() != JsonToken.START_OBJECT) {
        return;
      }
    }
    DocNode payload = DocNode.root(FIELDS.filter(parser));
    settings
        .offer(Field.MODEL, payload.at("model").text(), source)
        .offer(Field.STREAMING, payload.at("stream").flag(), source);
  }
}
