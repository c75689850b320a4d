package dev.benchstream.cli.query;

import static dev.benchstream.cli.query.QueryCommand.as;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.EventReader;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.run.Activity;
import dev.benchstream.schemas.text.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Events in a terminal. For a person, each arriving run keeps one line at the bottom, which is
 * drawn anew; in a pipe, every window is a line.
 */
final class LiveBoard {
  private static final int MOST_LINES = 20;
  private static final String CONTROL = Character.toString(0x1B) + "[";

  private final Terminal terminal;
  private final Map<String, Window> arriving = new LinkedHashMap<>();
  private int linesDrawn;

  LiveBoard(Terminal terminal) {
    this.terminal = terminal;
  }

  void show(EventReader.Event event) {
    JsonNode data = event.data();
    switch (event.name()) {
      case "ready" -> note("connected; waiting for runs");
      case "reset" -> note("connected again, but some events were missed");
      case "window" -> window(as(Window.class, data));
      case "verdict" ->
          note(
              Text.format(
                  "%s %s %s: %s",
                  data.path("run").asText(),
                  data.path("cluster").asText("-"),
                  data.path("verdict").asText(),
                  data.path("reason").asText()));
      case "incident" ->
          note(
              Text.format(
                  "incident %s %s on %s, %s: %s",
                  data.path("id").asText(),
                  data.path("change").asText(),
                  data.path("cluster").asText(),
                  data.path("series_name").asText(),
                  data.path("summary").asText()));
      default -> {}
    }
  }

  void note(String text) {
    draw(List.of(text));
  }

  private void window(Window window) {
    if (window.last()) {
      arriving.remove(window.run());
    } else {
      arriving.put(window.run(), window);
    }
    draw(window.last() || !terminal.interactive() ? List.of(line(window)) : List.of());
  }

  private void draw(List<String> lasting) {
    StringBuilder screen =
        new StringBuilder(linesDrawn == 0 ? "" : CONTROL + linesDrawn + "F" + CONTROL + "J");
    lasting.forEach(line -> screen.append(Text.printable(line)).append('\n'));
    if (terminal.interactive()) {
      linesDrawn = Math.min(MOST_LINES, arriving.size());
      // Without wrapping, or the cursor could not find its way back up.
      arriving.values().stream()
          .limit(MOST_LINES)
          .forEach(
              window ->
                  screen
                      .append(CONTROL + "?7l")
                      .append(Text.printable(line(window)))
                      .append(CONTROL + "?7h\n"));
    }
    terminal.out().print(screen);
    terminal.out().flush();
  }

  private static String line(Window window) {
    String head =
        Text.format(
            "%s %s %s  %s%s ok, %s failed",
            window.run(),
            window.cluster(),
            Objects.toString(window.model(), "-"),
            window.requests().ok(),
            window.plannedRequests() == null ? "" : "/" + window.plannedRequests(),
            Objects.toString(window.requests().failed(), "-"));
    Activity now = window.last() ? window.soFar() : window.last10s();
    if (now == null) {
      return head;
    }
    if (window.stalled()) {
      return head + "  STALLED: no request has ended since " + window.eventTime();
    }
    return Text.format(
        "%s  %s: %s tok/s, %s in flight, TTFT %s, ITL %s",
        head,
        window.last() ? "whole run" : "last 10 s known",
        number(now.tokenRate()),
        number(now.inFlight()),
        spread(now.timeToFirstToken()),
        spread(now.interTokenLatency()));
  }

  private static String number(@Nullable Double value) {
    return value == null ? "-" : Text.number(value);
  }

  private static String spread(Activity.@Nullable Percentiles millis) {
    return millis == null
        ? "-"
        : "p50 " + Text.number(millis.p50()) + " p99 " + Text.number(millis.p99()) + " ms";
  }
}
