package dev.benchstream.cli.waiver;

import dev.benchstream.analyze.owner.SeriesLabels;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Encodings;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A list of tests that are not run, in the form of TensorRT-LLM's {@code waives.txt}: {@code
 * [full:PLATFORM/]TEST SKIP [(REASON)] [# COMMENT]}.
 */
final class SkipList {
  private static final int MOST_BYTES = 1 << 20;
  private static final Pattern MARKER =
      Pattern.compile("\\h(SKIP|XFAIL|UNSTABLE|TIMEOUT)(?=[\\h(]|$)");
  private static final Pattern PLATFORM = Pattern.compile("full:([^/]+)/(.+)");
  private static final Pattern BUG =
      Pattern.compile("https?://[^\\s,()]+|^[A-Z][A-Z0-9]+-\\d+(?=:|$)");

  /**
   * One skipped test.
   *
   * @param bug the first link in its reason or comment, or the ticket that the reason starts with
   */
  record Skip(int line, Selector scope, @Nullable String bug, String reason) {}

  private SkipList() {}

  static List<Skip> read(Path file) {
    List<String> lines = text(file).lines().toList();
    List<Skip> skips = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      try {
        parse(i + 1, lines.get(i)).ifPresent(skips::add);
      } catch (UserError e) {
        throw new UserError(file + ":" + (i + 1) + ": " + e.getMessage(), e);
      }
    }
    return skips;
  }

  private static String text(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new UserError(file + ": larger than the limit of 1 MiB");
      }
      return Encodings.decode(bytes);
    } catch (IOException e) {
      throw new UserError(file + ": " + Faults.describe(e), e);
    }
  }

  private static Optional<Skip> parse(int number, String given) {
    String line = given.replaceAll("\\h", " ").strip();
    // The rest may hold an address with a fragment, so only the part before the marker is cut.
    String code = line.split("#", 2)[0];
    if (code.isBlank()) {
      return Optional.empty();
    }
    Matcher marker = MARKER.matcher(code);
    if (!marker.find()) {
      throw new UserError(
          "expected a test's name and SKIP, as in: perf/test_perf.py::test_perf[llama] SKIP (https://bugs.example.com/7)");
    }
    if (marker.group(1).equals("TIMEOUT")) {
      return Optional.empty();
    }
    String rest = line.substring(marker.end());
    String reason = rest.replaceFirst("^[ #]+", "").replaceFirst("^\\((.*)\\)$", "$1").strip();
    Matcher bug = BUG.matcher(reason);
    return Optional.of(
        new Skip(
            number,
            scopeOf(code.substring(0, marker.start()).strip()),
            bug.find() ? bug.group() : null,
            reason));
  }

  private static Selector scopeOf(String name) {
    if (!Text.printable(name).equals(name)) {
      throw new UserError(
          "the test's name holds control characters, such as a terminal's colour codes");
    }
    if (name.contains("*")) {
      throw new UserError(
          "a * in a test's name would match other tests too; write this waiver yourself");
    }
    Matcher platform = PLATFORM.matcher(name);
    return new Selector(
        platform.matches()
            ? Map.of("gpu", platform.group(1), SeriesLabels.TEST, platform.group(2))
            : Map.of(SeriesLabels.TEST, name));
  }
}
