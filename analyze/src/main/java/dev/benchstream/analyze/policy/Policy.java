package dev.benchstream.analyze.policy;

import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.run.WorkloadSetting;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Series;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code policy} section of the settings file: what is judged, and which runs belong together.
 *
 * @param metrics the judged figures; empty to choose among those that each series has
 * @param identityLabels labels that start a new series, beyond the built-in ones
 * @param modelAliases from a name that runs report to the name under which they are judged
 * @param overrides applied in order, so a later one wins
 * @param figures those beyond the catalogue; each is judged in every series that has it
 * @param gpuHourCost has no bearing on any verdict
 */
public record Policy(
    List<Figure> metrics,
    MinEffects minEffectPercent,
    Double errorBudgetPercent,
    List<Slo> slos,
    List<String> identityLabels,
    Map<String, String> modelAliases,
    List<RuleOverride> overrides,
    DeclaredFigures figures,
    GpuPrices gpuHourCost) {
  private static final List<String> BUILT_IN_LABELS =
      List.of("gpu", "gpus", "backend", "variant", "cache");
  private static final List<String> CONTEXT_LABELS =
      List.of("build", "commit", "commit_time", "node", "pr");
  private static final List<String> BUILT_IN_FIELDS =
      List.of(
          "series",
          "cluster",
          "branch",
          "tool",
          "model",
          "endpoint_type",
          "streaming",
          "load",
          "concurrency",
          "request_rate",
          "input_tokens",
          "output_tokens",
          "length_spread",
          "dataset");

  public static final Policy DEFAULT =
      new Policy(null, null, null, null, null, null, null, null, null);

  public Policy(
      @Nullable List<Figure> metrics,
      @Nullable MinEffects minEffectPercent,
      @Nullable Double errorBudgetPercent,
      @Nullable List<Slo> slos,
      @Nullable List<String> identityLabels,
      @Nullable Map<String, String> modelAliases,
      @Nullable List<RuleOverride> overrides,
      @Nullable DeclaredFigures figures,
      @Nullable GpuPrices gpuHourCost) {
    this.gpuHourCost = Objects.requireNonNullElse(gpuHourCost, GpuPrices.NONE);
    DeclaredFigures declared = Objects.requireNonNullElse(figures, DeclaredFigures.NONE);
    this.figures = declared;
    this.metrics = Checks.judged(metrics, declared);
    this.minEffectPercent = Objects.requireNonNullElse(minEffectPercent, MinEffects.NONE);
    this.errorBudgetPercent =
        Checks.percent("error_budget_percent", Objects.requireNonNullElse(errorBudgetPercent, 1.0));
    this.minEffectPercent.checkAgainst(declared);
    this.slos = Checks.slos(slos, declared);
    this.identityLabels = checkedLabels(Checks.entries("identity_labels", identityLabels));
    this.modelAliases = checkedAliases(Objects.requireNonNullElse(modelAliases, Map.of()));
    this.overrides =
        Checks.entries("overrides", overrides).stream()
            .map(override -> override.resolved(declared))
            .toList();
    this.overrides.forEach(override -> checkMatch(override.match(), this.identityLabels));
    declared.customUnits().keySet().forEach(name -> checkFigureName(name, this.identityLabels));
  }

  // A label of a figure's name is taken for the figure.
  private static void checkFigureName(String name, List<String> extraLabels) {
    if (isBuiltIn(name) || extraLabels.contains(name) || CONTEXT_LABELS.contains(name)) {
      throw new UserError("figures: " + name + " has a meaning of its own already");
    }
  }

  private static List<String> checkedLabels(List<String> labels) {
    for (String label : labels) {
      Labels.checked(Map.of(label, ""));
      if (BUILT_IN_FIELDS.contains(label) || label.equals("pr")) {
        throw new UserError("identity_labels: " + label + " has a meaning of its own already");
      }
    }
    return labels.stream().filter(label -> !BUILT_IN_LABELS.contains(label)).sorted().toList();
  }

  private static Map<String, String> checkedAliases(Map<String, String> aliases) {
    aliases.forEach(
        (alias, model) -> {
          if (model == null || model.isBlank()) {
            throw new UserError("model_aliases: " + Text.quote(alias) + " needs a model name");
          }
          if (!model.equals(aliases.getOrDefault(model, model))) {
            throw new UserError(
                "model_aliases: "
                    + Text.quote(model)
                    + " is itself an alias; name the final model");
          }
        });
    return Collections.unmodifiableMap(new TreeMap<>(aliases));
  }

  // An override on a context label, such as commit, would silently match nothing.
  private static void checkMatch(Selector match, List<String> extraLabels) {
    List<String> known =
        Stream.of(BUILT_IN_FIELDS, BUILT_IN_LABELS, extraLabels).flatMap(List::stream).toList();
    for (String field : match.terms().keySet()) {
      if (!known.contains(field) && !WorkloadSetting.isLabel(field)) {
        throw new UserError(
            "overrides: no series has the field "
                + field
                + "; add it to identity_labels, or match one of "
                + String.join(", ", known));
      }
    }
  }

  /** Whether every policy tells series apart by this field. */
  public static boolean isBuiltIn(String field) {
    return BUILT_IN_FIELDS.contains(field) || BUILT_IN_LABELS.contains(field);
  }

  /** Whether this policy does. */
  public boolean isSeriesField(String field) {
    return isBuiltIn(field) || identityLabels.contains(field) || WorkloadSetting.isLabel(field);
  }

  /** The built-in identity labels and this policy's. */
  public List<String> allIdentityLabels() {
    return Stream.concat(BUILT_IN_LABELS.stream(), identityLabels.stream()).toList();
  }

  /** The run with the figures that this policy declares, and a warning for its other own ones. */
  public Run admit(Run run) {
    return CustomFigures.admit(run, figures);
  }

  public List<Run> admit(List<Run> runs) {
    return runs.stream().map(this::admit).toList();
  }

  /** With one price for every GPU, as a flag or a parameter gives it; the same for null. */
  public Policy pricedAt(@Nullable String price) {
    return price == null
        ? this
        : new Policy(
            metrics,
            minEffectPercent,
            errorBudgetPercent,
            slos,
            identityLabels,
            modelAliases,
            overrides,
            figures,
            GpuPrices.parse(price));
  }

  public Rules rulesFor(Series series) {
    List<Figure> declared =
        figures.all().stream().filter(figure -> figure.worse() != Metric.Worse.NEITHER).toList();
    Rules rules = new Rules(metrics, minEffectPercent, errorBudgetPercent, slos, declared);
    for (RuleOverride override : overrides) {
      if (override.match().matches(series.fields())) {
        rules = override.applyTo(rules);
      }
    }
    return rules;
  }

  /**
   * Changes whenever a verdict could. Raise the method's number with any change to how runs are
   * judged, so that an upgrade judges history again without notifying about the past.
   */
  public String fingerprint() {
    return Ids.of("method 3", Json.write(Json.tree(this).without("gpu_hour_cost")));
  }

  /** Changes only when a run could move to another series, or be admitted with other figures. */
  public String identityFingerprint() {
    return Ids.of(
        "identity",
        Json.write(identityLabels),
        Json.write(modelAliases),
        Json.write(figures.customUnits()));
  }
}
