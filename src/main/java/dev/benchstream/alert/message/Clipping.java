package dev.benchstream.alert.message;

import dev.benchstream.schemas.text.Text;
import java.util.List;
import java.util.stream.Collectors;

/** Users' text cut to the size of a message. */
final class Clipping {
  static final int MOST_SYMPTOMS = 3;

  private static final int MAX_LISTED = 5;
  private static final int MAX_LINE = 400;

  private Clipping() {}

  static String some(List<String> items) {
    String shown = items.stream().limit(MAX_LISTED).collect(Collectors.joining("; "));
    return items.size() > MAX_LISTED
        ? shown + "; and " + (items.size() - MAX_LISTED) + " more"
        : shown;
  }

  /** One printable line. */
  static String bounded(String text) {
    if (text.length() <= MAX_LINE) {
      return Text.printable(text);
    }
    int end = Character.isLowSurrogate(text.charAt(MAX_LINE)) ? MAX_LINE - 1 : MAX_LINE;
    return Text.printable(text.substring(0, end)) + "...";
  }
}
