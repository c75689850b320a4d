package dev.benchstream.ingest.identity;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.sanitize.ListedPaths;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.WorkloadSetting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Makes a context label of each setting that the {@link SettingsTable} does not list. */
final class UnlistedSettings {
  private static final int MOST_LABELS = 24;
  private static final int MAX_NAME = 64 - WorkloadSetting.UNLISTED.length();
  private static final String OVERFLOW = "_more";

  /** The outer ones first, so that the hundred of one group do not crowd them out. */
  private final NavigableMap<String, List<String>> values =
      new TreeMap<>(
          Comparator.<String, Boolean>comparing(path -> path.contains("."))
              .thenComparing(Comparator.naturalOrder()));

  private final ListedPaths listed;
  private final boolean keepsFalse;

  private UnlistedSettings(ListedPaths listed, boolean keepsFalse) {
    this.listed = listed;
    this.keepsFalse = keepsFalse;
  }

  /**
   * @param config as it left the allow-list, which has replaced unknown text by digests
   * @param keepsFalse for a tool that writes only what was set, whose default may be true
   */
  static Settings of(DocNode config, ListedPaths listed, boolean keepsFalse) {
    UnlistedSettings found = new UnlistedSettings(listed, keepsFalse);
    found.collect("", config.json());
    return found.labels(config.path());
  }

  private void collect(String path, JsonNode value) {
    if (value.isObject()) {
      value.forEachEntry(
          (name, child) -> {
            if (!listed.contains(ListedPaths.below(path, name))) {
              collect(ListedPaths.below(path, name), child);
            }
          });
    } else if (value.isArray()) {
      value.forEach(item -> collect(path, item));
    } else if (!path.isEmpty() && (keepsFalse || !value.isBoolean() || value.booleanValue())) {
      values.computeIfAbsent(path, unused -> new ArrayList<>()).add(value.asText());
    }
  }

  private Settings labels(String root) {
    if (values.size() > MOST_LABELS) {
      String last = values.keySet().stream().skip(MOST_LABELS - 1L).findFirst().orElseThrow();
      Map<String, List<String>> rest = values.tailMap(last, true);
      String digest = "#" + Ids.of(rest.toString());
      rest.clear();
      values.put(OVERFLOW, List.of(digest));
    }
    Settings settings = new Settings();
    values.forEach(
        (path, each) ->
            settings.offerLabels(
                Map.of(
                    WorkloadSetting.UNLISTED + nameOf(path),
                    SettingsTable.shortened(String.join(";", each))),
                new Source(Source.Kind.FILE, ListedPaths.below(root, path))));
    return settings;
  }

  private static String nameOf(String path) {
    return path.substring(Math.max(0, path.length() - MAX_NAME)).replaceAll("[^\\w.-]", "_");
  }
}
