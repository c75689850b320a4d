package dev.benchstream.ingest.identity;

import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Workload;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the names that aiperf and genai-perf give their folders say: {@code
 * <model>-<service>-<endpoint>-<load>}.
 */
public final class DirectoryName {
  private static final String LOAD =
      "(?:session_)?concurrency|request_rate|fixed_schedule|user_centric";
  private static final Pattern GENERATED =
      Pattern.compile(
          "(.+)-(?:(?:openai|triton|dynamic_grpc|nim|huggingface|cohere)-([a-z0-9_]+)|tensorrtllm_engine)-(?:"
              + LOAD
              + ").*"
              + "|(.+)-openai-(chat|completions|embeddings)(?:-.*)?");
  // The folders of repeats and sweeps, which lie below the generated one.
  private static final Pattern NESTED = Pattern.compile("profile_runs|[a-z][a-z_]*_\\d[\\w.]*");
  private static final Pattern CONCURRENCY =
      Pattern.compile("(?:^|[-_])concurrency[-_]?([1-9]\\d{0,8})(?![\\d.])");
  private static final Pattern RATE =
      Pattern.compile(
          "(?:(?:^|[-_])request_rate[-_]?|user_centric.*-qps)(\\d{1,6}(?:\\.\\d{1,9})?)");
  private static final int MAX_DEPTH = 5;
  private static final int MAX_NAME = 255;

  private DirectoryName() {}

  /** The last names of a path that say something about its run, joined by "/"; "" if none does. */
  public static String telling(List<String> names) {
    int from = names.size();
    for (int i = names.size() - 1;
        i >= Math.max(0, names.size() - MAX_DEPTH) && names.get(i).length() <= MAX_NAME;
        i--) {
      String name = names.get(i);
      if (GENERATED.matcher(name).matches()
          || CONCURRENCY.matcher(name).find()
          || RATE.matcher(name).find()) {
        from = i;
      }
      if (!NESTED.matcher(name).matches()) {
        break;
      }
    }
    return String.join("/", names.subList(from, names.size()));
  }

  /**
   * Fills in what is missing. The innermost name counts first: a sweep's folder is named after its
   * first point.
   */
  public static void offerTo(Settings settings, String path) {
    String[] names = telling(List.of(path.split("/"))).split("/");
    for (int i = names.length - 1; i >= 0; i--) {
      Source source = new Source(Source.Kind.DIRECTORY_NAME, names[i]);
      Matcher generated = GENERATED.matcher(names[i]);
      if (generated.matches()) {
        int model = generated.group(1) != null ? 1 : 3;
        settings.offer(
            Field.MODEL, generated.group(model).isBlank() ? null : generated.group(model), source);
        settings.offer(Field.ENDPOINT_TYPE, generated.group(model + 1), source);
      }
      if (!settings.hasLoad()) {
        settings
            .offer(Field.CONCURRENCY, level(CONCURRENCY, names[i]), source)
            .offer(Field.REQUEST_RATE, level(RATE, names[i]), source)
            .offer(
                Field.LOAD,
                names[i].endsWith("-fixed_schedule") ? Workload.Load.FIXED_SCHEDULE : null,
                source);
      }
    }
  }

  private static @Nullable String level(Pattern pattern, String name) {
    Matcher level = pattern.matcher(name);
    return level.find() && Double.parseDouble(level.group(1)) > 0 ? level.group(1) : null;
  }
}
