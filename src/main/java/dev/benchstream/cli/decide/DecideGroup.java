package dev.benchstream.cli.decide;

import dev.benchstream.cli.CommandGroup;
import dev.benchstream.cli.Subcommand;
import java.util.Map;
import java.util.function.Supplier;

/** The commands that record decisions. */
public final class DecideGroup implements CommandGroup {
  @Override
  public void addTo(Map<String, Supplier<Subcommand>> commands) {
    DecisionCommands.addTo(commands);
  }
}
