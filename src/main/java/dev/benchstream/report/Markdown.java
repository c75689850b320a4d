package dev.benchstream.report;

import dev.benchstream.schemas.text.Text;
import java.util.regex.Pattern;

/** Markdown in which users' text stays text. */
final class Markdown {
  private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|~&$#!]");
  // Forges link these even when escaped: mentions, issue numbers, addresses, emoji.
  private static final Pattern AUTOLINK =
      Pattern.compile("(?i)@|[#!](?=\\d)|:(?=\\S)|www(?=\\.)|gh(?=-\\d)");

  private Markdown() {}

  static String escaped(String text) {
    return AUTOLINK
        .matcher(MARKUP.matcher(Text.printable(text)).replaceAll("\\\\$0"))
        .replaceAll("$0&#8203;");
  }
}
