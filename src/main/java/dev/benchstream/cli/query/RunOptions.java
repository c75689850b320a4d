package dev.benchstream.cli.query;

import dev.benchstream.cli.command.PeriodOptions;
import dev.benchstream.client.ApiClient;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The filters of a server's runs. */
final class RunOptions {
  @Option(names = "--series", paramLabel = "ID", description = "Only this series.")
  private @Nullable String series;

  @Option(names = "--verdict", paramLabel = "WORD", description = "Such as regression,suspect")
  private @Nullable String verdict;

  @Option(names = "--label", paramLabel = "K=V", description = "Only runs with this label.")
  private List<String> labels = new ArrayList<>();

  @Mixin private PeriodOptions period;

  /** The path with these filters, and more names and values in turn. */
  String path(String route, Clock clock, @Nullable Object... more) {
    List<@Nullable Object> query = new ArrayList<>(Arrays.asList(more));
    query.addAll(
        Arrays.asList(
            "series",
            series,
            "verdict",
            verdict,
            "label",
            labels,
            "since",
            period.since(clock),
            "until",
            period.until(clock)));
    return ApiClient.path(route, query.toArray());
  }
}
