package dev.benchstream.schemas.run;

import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What a cluster name and a label may be. Every way in checks them here. */
public final class Labels {
  public static final int MAX_COUNT = 64;
  public static final int MAX_VALUE_LENGTH = 512;
  private static final Pattern KEY = Pattern.compile("[A-Za-z_][A-Za-z0-9_.-]{0,63}");
  private static final Pattern CLUSTER = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_.:-]{0,127}");

  private Labels() {}

  /** Reads {@code K=V} pairs; a later pair overrides an earlier one. */
  public static SortedMap<String, String> parse(List<String> pairs) {
    Map<String, String> labels = new HashMap<>();
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals < 0) {
        throw new UserError("label " + Text.quote(pair) + " is not of the form KEY=VALUE");
      }
      labels.put(pair.substring(0, equals), pair.substring(equals + 1));
    }
    return checked(labels);
  }

  public static SortedMap<String, String> checked(Map<String, String> labels) {
    if (labels.size() > MAX_COUNT) {
      throw new UserError(labels.size() + " labels are more than the limit of " + MAX_COUNT);
    }
    labels.forEach(
        (key, value) -> {
          if (!KEY.matcher(key).matches()) {
            throw new UserError(
                "label name "
                    + Text.quote(key)
                    + " must be up to 64 letters, digits, '_', '.' or '-', and start with a letter");
          }
          if (value.length() > MAX_VALUE_LENGTH) {
            throw new UserError(
                "label "
                    + key
                    + " is longer than the limit of "
                    + MAX_VALUE_LENGTH
                    + " characters");
          }
        });
    return Collections.unmodifiableSortedMap(new TreeMap<>(labels));
  }

  public static String checkedCluster(String cluster) {
    if (!CLUSTER.matcher(cluster).matches()) {
      throw new UserError(
          "cluster name "
              + Text.quote(cluster)
              + " must be 1 to 128 letters, digits, '_', '.', ':' or '-'");
    }
    return cluster;
  }
}
