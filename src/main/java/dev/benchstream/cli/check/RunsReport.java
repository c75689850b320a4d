package dev.benchstream.cli.check;

import dev.benchstream.analyze.policy.CustomFigures;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.text.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Runs for people: a table, then what there is to know about each. */
public final class RunsReport {
  private RunsReport() {}

  static Document of(List<LocalRuns.Entry> entries, boolean explain) {
    Table table =
        new Table(
            ">#",
            "MODEL",
            "LOAD",
            ">ATTEMPTED",
            ">OK",
            ">FAILED",
            ">TTFT p50",
            ">p99",
            ">ITL p50",
            ">p99",
            ">LATENCY p50",
            ">p99",
            ">TOKENS/S",
            "VALIDITY");
    for (int i = 0; i < entries.size(); i++) {
      Run run = entries.get(i).run();
      table.row(
          i + 1,
          run.workload().model(),
          load(run.workload()),
          attempted(run.requests()),
          run.requests().ok(),
          run.requests().failed(),
          run.value(Metric.TIME_TO_FIRST_TOKEN, Stat.P50),
          run.value(Metric.TIME_TO_FIRST_TOKEN, Stat.P99),
          run.value(Metric.INTER_TOKEN_LATENCY, Stat.P50),
          run.value(Metric.INTER_TOKEN_LATENCY, Stat.P99),
          run.value(Metric.REQUEST_LATENCY, Stat.P50),
          run.value(Metric.REQUEST_LATENCY, Stat.P99),
          run.value(Metric.OUTPUT_TOKEN_THROUGHPUT, Stat.AVG),
          run.validity());
    }
    Document out = new Document().table(table).line("Times are in ms, over successful requests.");
    for (int i = 0; i < entries.size(); i++) {
      Run run = entries.get(i).run();
      String name = "#" + (i + 1) + " " + place(entries.get(i).files());
      if (i == 0 || explain) {
        out.paragraph(name);
      } else {
        out.line(name);
      }
      for (Finding finding : run.findings()) {
        String effect = finding.effect() == Validity.VALID ? "warning" : finding.effect().word();
        out.item(effect + " (" + finding.code() + "): " + finding.message());
      }
      Optional.of(CustomFigures.describe(run)).filter(own -> !own.isEmpty()).ifPresent(out::item);
      if (explain) {
        explain(out, entries.get(i));
      }
    }
    return out;
  }

  /** The name that says most about where a run is. */
  public static String place(List<String> files) {
    return files.stream().filter(file -> file.contains(".json")).findFirst().orElse(files.get(0))
        + (files.size() > 1 ? " (+" + (files.size() - 1) + ")" : "");
  }

  public static @Nullable String load(Workload workload) {
    StringJoiner load = new StringJoiner(", ");
    if (workload.requestRate() != null) {
      load.add(Text.number(workload.requestRate()) + " req/s");
    } else if (workload.load() != null && workload.load() != Workload.Load.CONCURRENCY) {
      load.add(workload.load().word().replace('_', ' '));
    }
    if (workload.concurrency() != null) {
      load.add("c=" + workload.concurrency());
    }
    return load.length() == 0 ? null : load.toString();
  }

  private static @Nullable Long attempted(RequestCounts counts) {
    return counts.ok() == null || counts.failed() == null
        ? null
        : counts.ok() + counts.failed() + Objects.requireNonNullElse(counts.cancelled(), 0L);
  }

  private static void explain(Document out, LocalRuns.Entry entry) {
    Run run = entry.run();
    Map<String, String> values = new LinkedHashMap<>(run.workload().fields());
    values.put("time", run.time().toString());
    run.labels().forEach((key, value) -> values.put(Settings.LABEL_PREFIX + key, value));
    Table table = new Table("FIELD", "VALUE", "FROM");
    table.row("id", run.id(), run.provenance().records() > 0 ? "the first request" : "the summary");
    table.row(
        "tool",
        run.tool() + (run.toolVersion() == null ? "" : " " + run.toolVersion()),
        "the files' layout");
    values.forEach(
        (name, value) -> {
          Source source = run.sources().get(name);
          table.row(
              name,
              value,
              source == null
                  ? null
                  : source.kind().word().replace('_', ' ') + ": " + source.place());
        });
    out.table(table);
    entry.files().forEach(file -> out.item("file " + file));
  }
}
