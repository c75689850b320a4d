package dev.benchstream.analyze.loss;

import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Difference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** What may differ between two runs of one series, and so may explain a change. */
public final class RunDifferences {
  private RunDifferences() {}

  public static List<Difference> between(Run before, Run after) {
    return Difference.between(of(before), of(after));
  }

  private static Map<String, String> of(Run run) {
    Map<String, String> context = new HashMap<>(run.labels());
    RequestCounts counts = run.requests();
    context.put("tool", run.tool());
    if (run.toolVersion() != null) {
      context.put("tool_version", run.toolVersion());
    }
    if (counts.ok() != null) {
      long others =
          Objects.requireNonNullElse(counts.failed(), 0L)
              + Objects.requireNonNullElse(counts.cancelled(), 0L);
      context.put("requests", String.valueOf(counts.ok() + others));
    }
    if (counts.warmup() != null && counts.warmup() > 0) {
      context.put("warmup_requests", counts.warmup().toString());
    }
    if (!run.findings().isEmpty()) {
      context.put(
          "findings",
          run.findings().stream()
              .map(Finding::code)
              .sorted()
              .distinct()
              .collect(Collectors.joining(", ")));
    }
    return context;
  }
}
