package dev.benchstream.ingest.history;

import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What a row's cells say about its run: the fields of its workload, and labels. */
final class RowSettings {
  private static final Source CELL = new Source(Source.Kind.FILE, "a column");
  private static final List<Field> WORDS =
      List.of(Field.ENDPOINT_TYPE, Field.STREAMING, Field.DATASET, Field.LENGTH_SPREAD, Field.TOOL);
  private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^a-z0-9_.-]+");
  private static final int LONGEST_NAME = 64;

  private RowSettings() {}

  /** Throws {@link UserError} for a cell that its field cannot have. */
  static Settings of(Row row) {
    Settings settings = new Settings();
    Map<String, String> cells = new TreeMap<>(row.labels());
    cells.remove("cluster");
    row.workload()
        .fields()
        .forEach(
            (name, value) -> {
              cells.remove(name);
              settings.offer(Field.named(name).orElseThrow(), value, CELL);
            });
    WORDS.forEach(field -> settings.offer(field, cells.remove(field.word()), CELL));
    Map<String, String> labels = new HashMap<>();
    cells.forEach(
        (heading, value) ->
            labels.putIfAbsent(labelName(heading), cut(value, Labels.MAX_VALUE_LENGTH)));
    return settings.offerLabels(labels, CELL);
  }

  static boolean isLabel(String heading) {
    return !heading.equals("cluster") && Field.named(heading).isEmpty();
  }

  // Any text can be a heading, and a note in a spreadsheet must not cost its row.
  static String labelName(String heading) {
    String name = NOT_IN_A_NAME.matcher(heading).replaceAll("_");
    return cut(Character.isLetter(name.charAt(0)) ? name : "_" + name, LONGEST_NAME);
  }

  static String cut(String text, int length) {
    return text.substring(0, Math.min(text.length(), length));
  }
}
