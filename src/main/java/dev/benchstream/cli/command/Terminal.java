package dev.benchstream.cli.command;

import dev.benchstream.report.Document;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.Map;

/**
 * Everything that a command takes from its surroundings, so that tests can supply their own.
 *
 * @param interactive a person is watching, so progress may be drawn
 */
public record Terminal(
    PrintWriter out,
    PrintWriter err,
    boolean interactive,
    Map<String, String> environment,
    Clock clock) {
  public void print(Document document) {
    out.print(document.text());
  }

  /** The one document of a command run with {@code --json}. */
  public void printJson(Object document) {
    out.println(Json.write(document));
  }

  /** A line on standard error. */
  public void warn(String message) {
    err.println("benchstream: " + Text.printable(message));
  }
}
