package dev.benchstream.cli.command;

import dev.benchstream.schemas.text.Times;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that keep to a span of benchmark time. */
public final class PeriodOptions {
  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "From this date or time on, or from this long ago, as in 7d.")
  private @Nullable String since;

  @Option(names = "--until", paramLabel = "WHEN", description = "Only before it.")
  private @Nullable String until;

  public @Nullable Instant since(Clock clock) {
    return Times.orAgo("--since", since, clock);
  }

  public @Nullable Instant until(Clock clock) {
    return Times.orAgo("--until", until, clock);
  }
}
