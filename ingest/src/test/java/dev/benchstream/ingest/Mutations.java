package dev.benchstream.ingest;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Damages text as bad disks, editors and other programs do. */
public final class Mutations {
  private static final List<String> PIECES =
      List.of(
          "\"",
          "{",
          "}",
          "[",
          "]",
          ",",
          ":",
          " ",
          "\t",
          "\r",
          "\\",
          "-",
          ".",
          "0",
          "9",
          "e",
          "E+",
          "null",
          "true",
          "NaN",
          "Infinity",
          "1e999",
          "1e-999",
          "-0",
          "-1",
          "00",
          "99999999999999999999",
          "\"\"",
          "{}",
          "[]",
          "\u00e9",
          "\\u0041",
          "\0",
          ";");
  private static final Pattern VALUE =
      Pattern.compile("(?<=[:,\\[])(\"[^\"]*\"(?!:)|[-\\d.]+|true|false)");

  private Mutations() {}

  public static String of(String text, Random random) {
    StringBuilder changed = new StringBuilder(text);
    for (int edits = 1 + random.nextInt(3); edits > 0 && changed.length() > 0; edits--) {
      int at = random.nextInt(changed.length());
      String piece = PIECES.get(random.nextInt(PIECES.size()));
      Matcher value = VALUE.matcher(changed);
      switch (random.nextInt(8)) {
        case 0 -> changed.insert(at, piece);
        case 1 -> changed.delete(at, at + 1 + random.nextInt(12));
        case 2 -> changed.replace(at, at + 1, piece);
        case 3 ->
            changed.insert(
                at, changed.substring(at, Math.min(changed.length(), at + random.nextInt(60))));
        default -> {
          if (value.find(at)) {
            changed.replace(value.start(), value.end(), piece);
          }
        }
      }
    }
    return changed.toString();
  }
}
