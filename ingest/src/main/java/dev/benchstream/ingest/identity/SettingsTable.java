package dev.benchstream.ingest.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.ingest.sanitize.ListedPaths;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * One tool's rows of {@code settings.md}, which sorts every known setting into identity, context or
 * ignored. docs/reference/tool-settings.md shows the same table and explains its columns. A change
 * to an identity row moves runs to new series.
 */
public final class SettingsTable {
  private static final int MAX_VALUE = 200;
  private static final List<String[]> ROWS =
      text().replace("`", "").lines().skip(2).map(SettingsTable::cells).toList();

  /**
   * The rows that make one label.
   *
   * @param onlyIf {@code path=value}, with commas between alternatives, or empty
   */
  private record Label(String name, String onlyIf, List<SettingPart> parts) {}

  private final List<Label> labels = new ArrayList<>();
  private final ListedPaths listed;

  private SettingsTable(List<String> tools) {
    List<String> paths = new ArrayList<>();
    boolean own = false;
    for (String[] cells : ROWS) {
      boolean continues = cells[0].isEmpty();
      own = continues ? own : !Collections.disjoint(tools, List.of(cells[0].split(", ")));
      if (!own) {
        continue;
      }
      paths.addAll(List.of(cells[6].split(" ")));
      if (cells[1].equals("ignored") || cells[5].equals("field")) {
        continue;
      }
      if (!continues) {
        labels.add(new Label(cells[2], cells[3], new ArrayList<>()));
      }
      labels
          .get(labels.size() - 1)
          .parts
          .add(SettingPart.parse(cells[4], cells[5], cells[6], cells[7]));
    }
    listed = new ListedPaths(paths);
  }

  public static SettingsTable of(String... tools) {
    return new SettingsTable(List.of(tools));
  }

  static String text() {
    try (InputStream in = requireNonNull(SettingsTable.class.getResourceAsStream("settings.md"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String[] cells(String row) {
    return Arrays.stream(row.split("\\|")).skip(1).map(String::strip).toArray(String[]::new);
  }

  public ListedPaths listed() {
    return listed;
  }

  /**
   * What the rows read.
   *
   * @param places gives the places of a row's path in the tool's document, with spaces between them
   */
  public AllowList allowList(UnaryOperator<String> places) {
    AllowList allowed = new AllowList();
    labels.forEach(label -> label.parts.forEach(part -> part.allow(allowed, places)));
    return allowed;
  }

  /** The labels of the settings that are not at their defaults. */
  public Settings read(DocNode config) {
    Settings settings = new Settings();
    for (Label label : labels) {
      String[] condition = label.onlyIf.split("=");
      if (condition.length == 1
          || List.of(condition[1].split(",")).contains(config.at(condition[0]).word())) {
        offer(label, config, settings);
      }
    }
    return settings;
  }

  /**
   * A context label for each setting that no row lists.
   *
   * @param sparse whether the tool writes only the settings that were given
   */
  public Settings unlisted(DocNode config, boolean sparse) {
    return UnlistedSettings.of(config, listed, sparse);
  }

  private static void offer(Label label, DocNode config, Settings settings) {
    StringJoiner value = new StringJoiner(" ");
    Source source = null;
    for (SettingPart part : label.parts) {
      SettingPart.Value given = part.in(config).orElse(null);
      if (given != null && part.off().contains(given.text())) {
        return;
      }
      if (given != null && !part.isDefault(given.text())) {
        value.add(part.show(given.text()));
        source = source == null ? given.source() : source;
      } else if (part.ifAbsent() != null) {
        value.add(part.show(part.ifAbsent()));
      }
    }
    if (source != null) {
      settings.offerLabels(Map.of(label.name, shortened(value.toString())), source);
    }
  }

  /** Text of any length as a field's or label's value that still tells it from all other text. */
  public static String shortened(String value) {
    return value.length() <= MAX_VALUE ? value : value.substring(0, 40) + "... " + Ids.of(value);
  }
}
