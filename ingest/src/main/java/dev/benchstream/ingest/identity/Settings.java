package dev.benchstream.ingest.identity;

import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.run.WorkloadSetting;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.Word;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run's fields and labels, each from the strongest source that offered it. Among equals the first
 * stays.
 */
public final class Settings {
  public static final String LABEL_PREFIX = "label.";

  /** A value, and where it came from. */
  public record Setting(String value, Source source) {}

  private final SortedMap<String, Setting> byName = new TreeMap<>();

  /**
   * Does nothing for null, and throws {@link UserError}, naming the source, for a value that the
   * field cannot have.
   */
  public Settings offer(Field field, @Nullable Object value, Source source) {
    if (value == null) {
      return this;
    }
    try {
      return put(
          field.word(),
          new Setting(
              field.canonical(value instanceof Word word ? word.word() : value.toString()),
              source));
    } catch (UserError e) {
      throw new UserError(source.place() + ": " + e.getMessage());
    }
  }

  /** Offers what a place of a tool's document holds, if anything. */
  public Settings offer(Field field, DocNode place) {
    Object value =
        switch (field) {
          case STREAMING -> place.flag();
          case CONCURRENCY, REQUEST_RATE, INPUT_TOKENS, OUTPUT_TOKENS -> place.positive();
          default -> place.text();
        };
    return offer(field, value, place.source());
  }

  public Settings offerLabels(Map<String, String> labels, Source source) {
    Labels.checked(labels)
        .forEach((key, value) -> put(LABEL_PREFIX + key, new Setting(value, source)));
    return this;
  }

  public Settings offerAll(Settings other) {
    other.byName.forEach(this::put);
    return this;
  }

  /** A copy with the settings that pass a test of name and setting. */
  public Settings filtered(BiPredicate<String, Setting> test) {
    Settings copy = new Settings().offerAll(this);
    copy.byName.entrySet().removeIf(entry -> !test.test(entry.getKey(), entry.getValue()));
    return copy;
  }

  /** For settings that stand in for a run's own, whose unlisted ones would never match. */
  public Settings withoutUnlisted() {
    return filtered((name, setting) -> !name.startsWith(LABEL_PREFIX + WorkloadSetting.UNLISTED));
  }

  /** A copy whose settings have other sources. */
  public Settings attributed(UnaryOperator<Source> source) {
    Settings copy = new Settings();
    byName.forEach(
        (name, setting) ->
            copy.put(name, new Setting(setting.value, source.apply(setting.source))));
    return copy;
  }

  private Settings put(String name, Setting offered) {
    byName.merge(
        name,
        offered,
        (held, next) -> next.source.kind().compareTo(held.source.kind()) < 0 ? next : held);
    return this;
  }

  /** By a field's word, or by {@code label.NAME}. */
  public SortedMap<String, Setting> all() {
    return Collections.unmodifiableSortedMap(byName);
  }

  public Optional<Setting> get(Field field) {
    return Optional.ofNullable(byName.get(field.word()));
  }

  public @Nullable String text(Field field) {
    return get(field).map(Setting::value).orElse(null);
  }

  public @Nullable Double number(Field field) {
    String text = text(field);
    return text == null ? null : Double.valueOf(text);
  }

  public boolean hasLoad() {
    return Stream.of(Field.LOAD, Field.CONCURRENCY, Field.REQUEST_RATE)
        .anyMatch(field -> text(field) != null);
  }

  /** With those that are empty, which is how a label is taken away. */
  public Map<String, String> offeredLabels() {
    Map<String, String> labels = new HashMap<>();
    byName.forEach(
        (name, setting) -> {
          if (name.startsWith(LABEL_PREFIX)) {
            labels.put(name.substring(LABEL_PREFIX.length()), setting.value);
          }
        });
    return labels;
  }

  /** Throws {@link UserError} if all sources together gave too many. */
  public SortedMap<String, String> labels() {
    Map<String, String> labels = offeredLabels();
    labels.values().removeIf(String::isEmpty);
    if (labels.size() > Labels.MAX_COUNT) {
      // The user's own labels matter more.
      labels.keySet().removeIf(name -> name.startsWith(WorkloadSetting.UNLISTED));
    }
    return Labels.checked(labels);
  }

  public Workload workload() {
    Double concurrency = number(Field.CONCURRENCY);
    String streaming = text(Field.STREAMING);
    return new Workload(
        text(Field.MODEL),
        text(Field.ENDPOINT_TYPE),
        streaming == null ? null : Boolean.valueOf(streaming),
        load(),
        concurrency == null ? null : concurrency.intValue(),
        number(Field.REQUEST_RATE),
        number(Field.INPUT_TOKENS),
        number(Field.OUTPUT_TOKENS),
        text(Field.LENGTH_SPREAD),
        text(Field.DATASET));
  }

  private Workload.@Nullable Load load() {
    Workload.Load stated =
        Word.parse(Workload.Load.class, String.valueOf(text(Field.LOAD))).orElse(null);
    if (text(Field.REQUEST_RATE) != null) {
      return Workload.Load.REQUEST_RATE;
    }
    boolean paced = stated == Workload.Load.FIXED_SCHEDULE || stated == Workload.Load.REQUEST_RATE;
    return text(Field.CONCURRENCY) != null && !paced ? Workload.Load.CONCURRENCY : stated;
  }

  /** A time without a zone is read in the {@link Field#TIMEZONE}, else in UTC. */
  public Optional<Instant> time() {
    return stamp()
        .map(stamp -> stamp.in(ZoneId.of(Objects.requireNonNullElse(text(Field.TIMEZONE), "Z"))));
  }

  private Optional<Timestamp> stamp() {
    return Optional.ofNullable(text(Field.TIME)).flatMap(Timestamp::parse);
  }

  /**
   * As {@link Description#sources} has them. That of a time without a zone says how it was read.
   */
  public SortedMap<String, Source> sources() {
    SortedMap<String, Source> sources = new TreeMap<>();
    byName.forEach((name, setting) -> sources.put(name, setting.source));
    sources.remove(Field.TIMEZONE.word());
    Source level =
        sources.getOrDefault(Field.REQUEST_RATE.word(), sources.get(Field.CONCURRENCY.word()));
    if (level != null) {
      sources.putIfAbsent(Field.LOAD.word(), level);
    }
    if (stamp().filter(stamp -> stamp.offset() == null).isPresent()) {
      Setting zone = byName.get(Field.TIMEZONE.word());
      String reading =
          ", read in " + (zone == null ? "UTC" : zone.value + " (" + zone.source.place() + ")");
      sources.computeIfPresent(
          Field.TIME.word(), (name, source) -> new Source(source.kind(), source.place() + reading));
    }
    return sources;
  }
}
