package dev.benchstream.cli.judge;

import dev.benchstream.cli.CommandGroup;
import dev.benchstream.cli.Subcommand;
import java.util.Map;
import java.util.function.Supplier;

/** The commands that judge files. */
public final class JudgeGroup implements CommandGroup {
  @Override
  public void addTo(Map<String, Supplier<Subcommand>> commands) {
    commands.put("compare", CompareCommand::new);
    commands.put("gate", GateCommand::new);
    commands.put("backtest", BacktestCommand::new);
  }
}
