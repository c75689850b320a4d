package dev.benchstream.ingest.sanitize;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The dotted paths of the settings that we know. A {@code *} stands for any part of a name. */
public final class ListedPaths {
  private final Set<String> exact = new HashSet<>();
  private final Set<String> parents = new HashSet<>();
  private final Pattern wildcards;

  public ListedPaths(Collection<String> paths) {
    for (String path : paths) {
      exact.add(path);
      for (int dot = path.indexOf('.'); dot > 0; dot = path.indexOf('.', dot + 1)) {
        parents.add(path.substring(0, dot));
      }
    }
    List<String> wild = paths.stream().filter(path -> path.contains("*")).toList();
    wildcards =
        Pattern.compile(
            wild.stream()
                .map(path -> path.replace(".", "\\.").replace("*", "\\w*"))
                .collect(Collectors.joining("|")));
  }

  /** A listed path stands for all that is below it too, so a walk stops at it. */
  public boolean contains(String path) {
    return exact.contains(path) || wildcards.matcher(path).matches();
  }

  boolean hasAnyBelow(String path) {
    return parents.contains(path);
  }

  public static String below(String parent, String name) {
    return parent.isEmpty() ? name : parent + "." + name;
  }
}
