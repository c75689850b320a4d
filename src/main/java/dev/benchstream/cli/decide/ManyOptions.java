package dev.benchstream.cli.decide;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The ways to decide on many things at once, in place of naming one. */
final class ManyOptions {
  @Option(names = "--problem", paramLabel = "ID", description = "All of this problem.")
  private @Nullable String problem;

  @Option(
      names = "--scope",
      paramLabel = "SELECTOR",
      description = "All that match, such as 'cluster=east,model=Qwen*'; 'series=*' is everything.")
  private @Nullable String scope;

  /** Adds these options, and the one thing that was named instead, if any. */
  ObjectNode describe(ObjectNode request, String kind, String field, @Nullable String one) {
    return request.put("kind", kind).put(field, one).put("problem", problem).put("scope", scope);
  }
}
