package dev.benchstream.analyze.series;

import dev.benchstream.schemas.run.WorkloadSetting;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Names a series by all of its identity but the usual case: streamed chat on synthetic prompts. */
final class SeriesNames {
  private SeriesNames() {}

  static String of(Map<String, String> identity, List<String> labels) {
    StringJoiner name = new StringJoiner(", ");
    name.add(identity.getOrDefault("model", "unknown model"));
    if (identity.containsKey("request_rate")) {
      name.add(identity.get("request_rate") + " req/s");
    }
    String load = identity.getOrDefault("load", "");
    boolean ramps = identity.containsKey(WorkloadSetting.RAMP.label());
    if (load.equals("fixed_schedule") || (load.equals("unlimited") && !ramps)) {
      name.add(load.replace('_', ' '));
    }
    if (identity.containsKey("concurrency")) {
      name.add("concurrency " + identity.get("concurrency"));
    }
    if (identity.containsKey("input_tokens") || identity.containsKey("output_tokens")) {
      name.add(
          identity.getOrDefault("input_tokens", "?")
              + "/"
              + identity.getOrDefault("output_tokens", "?")
              + " tokens");
    }
    addUnless(name, identity.get("length_spread"), "");
    addUnless(name, identity.get("dataset"), "synthetic");
    addUnless(name, identity.get("endpoint_type"), "chat");
    if ("false".equals(identity.get("streaming"))) {
      name.add("not streaming");
    }
    for (WorkloadSetting setting : WorkloadSetting.values()) {
      if (identity.containsKey(setting.label())) {
        name.add(setting.title() + " " + identity.get(setting.label()));
      }
    }
    labels.forEach(key -> name.add(key + "=" + identity.get(key)));
    return name.toString();
  }

  private static void addUnless(StringJoiner name, @Nullable String value, String usual) {
    if (value != null && !value.equals(usual)) {
      name.add(value);
    }
  }
}
