package dev.benchstream.ingest.find;

import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A pattern such as {@code {backend}/{date}_{commit}/**} that takes labels from the start of a
 * run's path. A name that is a field's, such as {@code {model}} or {@code {time}}, sets the field.
 */
public final class PathLabels {
  private static final Pattern PIECE = Pattern.compile("\\{([^{}/]*)}|\\*\\*/|\\*\\*|\\*|[^{}*]");

  private static final Source SOURCE = new Source(Source.Kind.FOLDER_RULE, "--path-labels");

  private final List<String> names = new ArrayList<>();
  private final Pattern pattern;

  /** Throws {@link UserError} for a pattern that makes no sense. */
  public PathLabels(String text) {
    StringBuilder regex = new StringBuilder();
    String trimmed = text.replaceFirst("^\\./", "").replaceFirst("/(\\*\\*)?$", "");
    Matcher piece = PIECE.matcher(trimmed);
    for (int at = 0; at < trimmed.length(); at = piece.end()) {
      if (!piece.region(at, trimmed.length()).lookingAt()) {
        throw new UserError("--path-labels has an unmatched brace at character " + (at + 1));
      }
      regex.append(regexFor(piece));
    }
    if (names.isEmpty() || new HashSet<>(names).size() < names.size()) {
      throw new UserError(
          "--path-labels needs at least one {name}, and each only once, as in '{backend}/{date}_{commit}/**'");
    }
    Labels.checked(names.stream().collect(Collectors.toMap(name -> name, name -> "")));
    pattern = Pattern.compile(regex + "(?:/.*)?", Pattern.DOTALL);
  }

  private String regexFor(Matcher piece) {
    if (piece.group(1) != null) {
      names.add(piece.group(1));
      return "([^/]+?)";
    }
    return switch (piece.group()) {
      case "**/" -> "(?:[^/]+/)*?";
      case "*", "**" -> "[^/]*?";
      default -> Pattern.quote(piece.group());
    };
  }

  /**
   * False if the path does not match. Throws {@link UserError} if it gives a field a value that it
   * cannot have.
   */
  boolean offerTo(Settings settings, String path) {
    Matcher match = pattern.matcher(path);
    if (!match.matches()) {
      return false;
    }
    for (int i = 0; i < names.size(); i++) {
      String value = match.group(i + 1);
      Optional<Field> field = Field.named(names.get(i));
      if (field.isPresent()) {
        settings.offer(field.get(), value, SOURCE);
      } else {
        settings.offerLabels(Map.of(names.get(i), value), SOURCE);
      }
    }
    return true;
  }
}
