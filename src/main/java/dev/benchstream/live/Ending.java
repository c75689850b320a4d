package dev.benchstream.live;

import dev.benchstream.ingest.find.FailedAttempt;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Source;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** How a followed benchmark ended, which decides what becomes of the runs that it never made. */
sealed interface Ending {
  /** Only its folders can show a failure. */
  Ending UNKNOWN = new Unknown();

  Ending STOPPED = new Stopped();

  record Unknown() implements Ending {}

  record Stopped() implements Ending {}

  /** {@code points} are the runs that its command asked for. */
  record Failed(List<Settings> points, String how, Instant time) implements Ending {
    List<FailedAttempt> attempts(Path folder, FindOptions options) {
      Source source = new Source(Source.Kind.COMMAND, "when the benchmark ended");
      return points.stream()
          .map(
              point ->
                  new FailedAttempt(
                      folder.toString(),
                      how + " before it wrote a request or a summary",
                      folder.toAbsolutePath() + "@" + time + point.workload(),
                      options.context(
                          "", new Settings().offerAll(point).offer(Field.TIME, time, source))))
          .toList();
    }
  }
}
