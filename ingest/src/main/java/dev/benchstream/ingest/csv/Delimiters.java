package dev.benchstream.ingest.csv;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a CSV file's delimiter from its first lines. */
final class Delimiters {
  // Commas come last: in a file with semicolons they are as regular, as decimal marks.
  private static final String CANDIDATES = "\t;|,";
  private static final Pattern DECLARED =
      Pattern.compile("\"?sep=([\t;|,])", Pattern.CASE_INSENSITIVE);
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");
  private static final int LINES = 200;

  private Delimiters() {}

  /**
   * The declared delimiter, else the first candidate that is in nearly as many lines as any other.
   */
  static char of(String sample) {
    Matcher declared = DECLARED.matcher(sample);
    if (declared.lookingAt()) {
      return declared.group(1).charAt(0);
    }
    List<String> lines =
        QUOTED
            .matcher(sample)
            .replaceAll("")
            .lines()
            .filter(line -> !line.isBlank())
            .limit(LINES)
            .toList();
    long[] counts =
        CANDIDATES
            .chars()
            .mapToLong(c -> lines.stream().filter(line -> line.indexOf(c) >= 0).count())
            .toArray();
    long most = Arrays.stream(counts).max().orElse(0);
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] > 0 && counts[i] >= 0.9 * most) {
        return CANDIDATES.charAt(i);
      }
    }
    return ',';
  }
}
