package dev.benchstream.cli;

import java.util.Map;
import java.util.function.Supplier;

/**
 * The commands of a package below this one. Each group is listed in {@code META-INF/services}, so
 * that those packages depend on this one and not the other way round.
 */
public interface CommandGroup {
  void addTo(Map<String, Supplier<Subcommand>> commands);
}
