package dev.benchstream.analyze.policy;

import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds a run's own figures, which come among its metrics or as labels, against their declarations.
 * A publisher knows no policy, so the topics carry all of them, and one that is declared later has
 * a history at once.
 */
public final class CustomFigures {
  public static final String UNDECLARED = "undeclared_figure";
  public static final String UNUSABLE = "unusable_figure";

  private static final Pattern AMOUNT =
      Pattern.compile("([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d{1,2})?) ?(\\S*)");

  private final Map<String, String> units;
  private final Map<String, String> labels;
  private final Map<String, Distribution> metrics;
  private final List<Finding> findings;
  private final List<String> undeclared = new ArrayList<>();

  private CustomFigures(Run run, Map<String, String> units) {
    this.units = units;
    labels = new TreeMap<>(run.labels());
    metrics = new TreeMap<>(run.metrics());
    findings = new ArrayList<>(run.findings());
  }

  /** The run with the declared figures among its metrics, and a warning for the others. */
  public static Run admit(Run run, DeclaredFigures declared) {
    Map<String, String> units = declared.customUnits();
    if (Stream.concat(run.metrics().keySet().stream(), run.labels().keySet().stream())
            .noneMatch(key -> key.startsWith(Quantity.CUSTOM))
        && Collections.disjoint(units.keySet(), run.labels().keySet())) {
      return run;
    }
    CustomFigures own = new CustomFigures(run, units);
    run.labels().forEach(own::fromLabel);
    List.copyOf(own.metrics.keySet()).stream()
        .filter(key -> key.startsWith(Quantity.CUSTOM))
        .forEach(own::check);
    if (!own.undeclared.isEmpty()) {
      own.findings.add(
          new Finding(
              UNDECLARED,
              "The policy does not declare "
                  + String.join(", ", own.undeclared)
                  + ". To have a figure shown and judged, add it to policy.figures with its unit and direction."));
    }
    return run.edit().labels(own.labels).findings(own.findings).metrics(own.metrics).build();
  }

  /** What {@link #admit} had to say of these runs, once for each kind of trouble. */
  public static List<String> warnings(List<Run> runs) {
    return Stream.of(UNDECLARED, UNUSABLE)
        .flatMap(
            code ->
                runs.stream()
                    .flatMap(run -> run.findings().stream())
                    .filter(finding -> finding.code().equals(code))
                    .limit(1))
        .map(Finding::message)
        .toList();
  }

  /** Such as "accuracy 81.5 %, score 7 points"; empty if the run has none. */
  public static String describe(Run run) {
    return run.metrics().entrySet().stream()
        .filter(figure -> figure.getKey().startsWith(Quantity.CUSTOM))
        .flatMap(
            figure ->
                Stream.ofNullable(figure.getValue().avg())
                    .map(
                        value ->
                            figure.getKey().substring(Quantity.CUSTOM.length())
                                + " "
                                + Text.number(value)
                                + " "
                                + figure.getValue().unit()))
        .sorted()
        .collect(Collectors.joining(", "));
  }

  private void fromLabel(String label, String value) {
    boolean prefixed = label.startsWith(Quantity.CUSTOM);
    String name = prefixed ? label.substring(Quantity.CUSTOM.length()) : label;
    if (value.isBlank() || !(prefixed || units.containsKey(name))) {
      return;
    }
    Matcher amount = AMOUNT.matcher(value.strip());
    if (amount.matches()
        && Double.isFinite(Double.parseDouble(amount.group(1)))
        && (amount.group(2).isEmpty() || Quantity.isUnit(amount.group(2)))) {
      labels.remove(label);
      metrics.put(
          Quantity.CUSTOM + name,
          Distribution.outsideCatalogue(
              amount.group(2), Double.parseDouble(amount.group(1)), null));
    } else {
      unusable(
          "The label "
              + label
              + " is "
              + Text.quote(value)
              + ", which is no number such as 81.5, so it is not judged.");
    }
  }

  private void check(String key) {
    String name = key.substring(Quantity.CUSTOM.length());
    Distribution given = requireNonNull(metrics.remove(key));
    String unit = units.get(name);
    Double value = given.avg();
    String shown =
        value == null ? name : name + " (" + (Text.exact(value) + " " + given.unit()).strip() + ")";
    if (unit == null) {
      undeclared.add(shown);
    } else if (!given.unit().isEmpty() && !plain(given.unit()).equals(plain(unit))) {
      unusable(
          "The policy declares "
              + shown
              + " in "
              + unit
              + ", so it is left out. Give both the same unit.");
    } else {
      metrics.put(key, given.withUnit(unit));
      if (value != null && value < 0) {
        unusable("Changes are judged as ratios, so only an SLO can judge a negative " + name + ".");
      }
    }
  }

  private static String plain(String unit) {
    return unit.toLowerCase(Locale.ROOT).replace("percent", "%");
  }

  private void unusable(String message) {
    Finding finding = new Finding(UNUSABLE, message);
    if (!findings.contains(finding)) {
      findings.add(finding);
    }
  }
}
