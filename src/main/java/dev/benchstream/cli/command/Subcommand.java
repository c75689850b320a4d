package dev.benchstream.cli.command;

/** A picocli command. It reports what the user can mend by throwing {@link UserError}. */
public interface Subcommand {
  /** Bad usage, a rejected file or record, no runs found, or an unreachable server. */
  int TROUBLE = 2;

  /** Returns the exit code. */
  int run(Terminal terminal) throws Exception;
}
