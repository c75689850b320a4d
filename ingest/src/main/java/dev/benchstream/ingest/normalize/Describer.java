package dev.benchstream.ingest.normalize;

import dev.benchstream.ingest.identity.DirectoryName;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.raw.Envelope;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.run.WorkloadSetting;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Makes a run's description of what its publisher and its tool's documents say. */
final class Describer {
  private final Settings settings = new Settings();
  private final List<ReportedRun> accounts;
  private final Envelope envelope;

  Describer(Envelope envelope, Instant sent) {
    this.envelope = envelope;
    accounts =
        Stream.of(envelope.summary(), envelope.config())
            .filter(Objects::nonNull)
            .map(ToolDocument::account)
            .toList();
    // The publisher offers a time from a side file only if that has epoch stamps, which beat a
    // summary's local time.
    envelope
        .context()
        .settings()
        .get(Field.TIME)
        .ifPresent(time -> settings.offer(Field.TIME, time.value(), time.source()));
    accounts.forEach(account -> settings.offerAll(account.settings()));
    // A summary that names the load is complete, so a guess at a workload label is not needed.
    boolean complete = envelope.summary() != null && settings.hasLoad();
    settings.offerAll(
        envelope
            .context()
            .settings()
            .filtered((name, said) -> !complete || !isGuessedSetting(name, said.source())));
    DirectoryName.offerTo(settings, envelope.context().directory());
    settings.offer(
        Field.TIME, sent, new Source(Source.Kind.ARRIVAL, "when the record reached the log"));
  }

  private static boolean isGuessedSetting(String name, Source source) {
    return WorkloadSetting.isLabel(name.replace(Settings.LABEL_PREFIX, ""))
        && source.kind().compareTo(Source.Kind.FILE) > 0;
  }

  Description description() {
    // Only aiperf writes records that can come without a document.
    String tool =
        accounts.isEmpty()
            ? Objects.requireNonNullElse(settings.text(Field.TOOL), "aiperf")
            : accounts.get(0).tool();
    return new Description(
        envelope.context().cluster(),
        settings.labels(),
        tool,
        accounts.stream()
            .map(ReportedRun::toolVersion)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null),
        settings.workload(),
        accounts.stream()
            .map(ReportedRun::plan)
            .filter(plan -> !plan.equals(Plan.UNKNOWN))
            .findFirst()
            .orElse(Plan.UNKNOWN),
        settings.time().orElse(null),
        settings.sources(),
        envelope.context().backfill());
  }

  /** The publisher's findings, and a warning for whatever keeps the run from being judged. */
  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>(envelope.findings());
    // A rounded summary is sent as the config too.
    accounts.stream().map(ReportedRun::warnings).distinct().forEach(findings::addAll);
    Workload workload = settings.workload();
    if (workload.model() == null) {
      findings.add(
          new Finding(
              "unknown_model",
              "The run is not judged, as it names no model. Tried input_config.models.items,"
                  + " .endpoint.model_names, .model_names and .model, model_id, and the directory's name. Give --model."));
    }
    if (workload.load() == null && settings.hasLoad()) {
      findings.add(
          new Finding(
              "unknown_load",
              "The run is not judged, as its load changed while it was measured."
                  + " Run each load on its own, or give --concurrency or --request-rate."));
    } else if (workload.load() == null) {
      findings.add(
          new Finding(
              "unknown_load",
              "The run is not judged, as it names no load. Tried input_config.phases[profiling].concurrency,"
                  + " .loadgen.concurrency, .perf_analyzer.stimulus.concurrency and .concurrency, the request rates and schedules beside them,"
                  + " and the directory's name. Give --concurrency or --request-rate."));
    }
    return findings;
  }
}
