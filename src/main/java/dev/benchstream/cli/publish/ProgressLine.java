package dev.benchstream.cli.publish;

import dev.benchstream.cli.command.Terminal;
import dev.benchstream.publish.Publication;
import dev.benchstream.schemas.text.Text;
import java.time.Duration;
import java.time.Instant;

/** Shows a person how far publishing has come, on a line that is wiped at the end. */
final class ProgressLine implements Publication.Progress, AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(200);

  private static final Duration LOG_INTERVAL = Duration.ofSeconds(5);
  private static final int FEW_ROWS = 1000;

  private final Terminal terminal;
  private final int runCount;
  private Instant lastDrawn = Instant.EPOCH;
  private long total;

  ProgressLine(Terminal terminal, int runCount) {
    this.terminal = terminal;
    this.runCount = runCount;
  }

  @Override
  public void sent(int run, int bytes) {
    total += bytes;
    Instant now = terminal.clock().instant();
    if (now.isAfter(lastDrawn.plus(INTERVAL))) {
      lastDrawn = now;
      draw("run " + run + " of " + runCount + ", " + PublicationReport.megabytes(total));
    }
  }

  /** A history takes long enough for a job's log to get a line now and then. */
  void rows(long sent, long of) {
    Instant now = terminal.clock().instant();
    if (now.isAfter(lastDrawn.plus(terminal.interactive() ? INTERVAL : LOG_INTERVAL))
        || sent == of) {
      lastDrawn = now;
      String line = Text.format("row %,d of %,d", sent, of);
      draw(line);
      if (!terminal.interactive() && of > FEW_ROWS) {
        terminal.warn(line);
      }
    }
  }

  private void draw(String line) {
    if (terminal.interactive()) {
      terminal.err().print("\r\033[K" + line);
      terminal.err().flush();
    }
  }

  @Override
  public void close() {
    draw("");
  }
}
