package dev.benchstream.cli.judge;

import dev.benchstream.analyze.link.Links;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.config.Config;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The policy of a command that judges without a server. */
final class PolicyOption {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The settings file, of which the policy is used.")
  private @Nullable Path config;

  Links links() {
    return Config.load(config).links();
  }

  Policy load() {
    return Config.load(config).policy();
  }
}
