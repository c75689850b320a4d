package dev.benchstream.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.schemas.text.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Clock;
import java.util.Arrays;
import java.util.Map;

/** The outcome of a command that ran in this JVM. */
public record Cli(int exit, String out, String err) {
  public static Cli run(Object... args) {
    return runWith(Map.of(), args);
  }

  public static Cli runWith(Map<String, String> environment, Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new PrintWriter(out), new PrintWriter(err), false, environment, Clock.systemUTC());
    int exit =
        Benchstream.execute(
            terminal, Arrays.stream(args).map(Object::toString).toArray(String[]::new));
    return new Cli(exit, out.toString(), err.toString());
  }

  public JsonNode json() {
    try {
      return Json.MAPPER.readTree(out);
    } catch (JsonProcessingException e) {
      throw new AssertionError("not JSON: " + out + err, e);
    }
  }
}
