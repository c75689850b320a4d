package dev.benchstream.ingest.identity;

import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.text.UserError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A pattern such as {@code {model} c={concurrency}}, which takes values from a name or a path. */
public final class NamePattern {
  private static final Pattern PIECE = Pattern.compile("\\{([^{}/]*)}|\\*\\*/|\\*\\*|\\*|[^{}*]");
  private static final Set<String> NUMBERS =
      Set.of("concurrency", "request_rate", "input_tokens", "output_tokens");
  private static final int MAX_LENGTH = 512;

  /** Several wildcards side by side could be tried in countless ways. */
  private static final int MOST_STEPS = 200_000;

  private final List<String> names = new ArrayList<>();
  private final String flag;
  private final Pattern pattern;

  private NamePattern(String flag, String example, String text, boolean path) {
    this.flag = flag;
    if (text.length() > MAX_LENGTH) {
      throw new UserError(flag + " is over the limit of " + MAX_LENGTH + " characters");
    }
    StringBuilder regex = new StringBuilder();
    Matcher piece = PIECE.matcher(text);
    for (int at = 0; at < text.length(); at = piece.end()) {
      if (!piece.region(at, text.length()).lookingAt()) {
        throw new UserError(flag + " has an unmatched brace at character " + (at + 1));
      }
      Optional.ofNullable(piece.group(1)).ifPresent(names::add);
      regex.append(path ? inPath(piece) : inName(piece));
    }
    if (names.isEmpty() || new HashSet<>(names).size() < names.size()) {
      throw new UserError(
          flag + " needs at least one {name}, and each only once, as in '" + example + "'");
    }
    Labels.checked(names.stream().collect(Collectors.toMap(name -> name, name -> "")));
    pattern = Pattern.compile(regex + (path ? "(?:/.*)?" : ""), Pattern.DOTALL);
  }

  /** Matches the start of a path. Throws {@link UserError} for a pattern that makes no sense. */
  public static NamePattern ofPaths(String text) {
    return new NamePattern(
        "--path-labels",
        "{backend}/{date}_{commit}/**",
        text.replaceFirst("^\\./", "").replaceFirst("/(\\*\\*)?$", ""),
        true);
  }

  /** Matches a series' whole name. Throws {@link UserError} for a pattern that makes no sense. */
  public static NamePattern ofSeries(String text) {
    return new NamePattern(
        "--series-names",
        "{model} {input_tokens}/{output_tokens} c={concurrency}",
        text.strip(),
        false);
  }

  private static String inPath(Matcher piece) {
    return piece.group(1) != null
        ? "([^/]+?)"
        : switch (piece.group()) {
          case "**/" -> "(?:[^/]+/)*?";
          case "*", "**" -> "[^/]*?";
          default -> Pattern.quote(piece.group());
        };
  }

  // A model's name may hold spaces and slashes, so only the digits show where it ends.
  private static String inName(Matcher piece) {
    if (piece.group(1) != null) {
      return NUMBERS.contains(piece.group(1)) ? "(?<![\\d])(\\d++(?:\\.\\d++)?|inf)" : "(.+?)";
    }
    return piece.group().startsWith("*")
        ? ".*?" + piece.group().replace("*", "")
        : Pattern.quote(piece.group());
  }

  /** Each name's value; empty if the text does not match. */
  public Optional<Map<String, String>> match(String text) {
    Matcher match = pattern.matcher(new Metered(text));
    if (!match.matches()) {
      return Optional.empty();
    }
    Map<String, String> values = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      values.put(names.get(i), match.group(i + 1));
    }
    return Optional.of(values);
  }

  private final class Metered implements CharSequence {
    private final String text;
    private int steps;

    Metered(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (++steps > MOST_STEPS) {
        throw new UserError(
            flag + " can be read in too many ways; put fixed text between its {names} and stars");
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
