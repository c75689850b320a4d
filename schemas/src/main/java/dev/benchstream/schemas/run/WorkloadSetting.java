package dev.benchstream.schemas.run;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What shapes a load besides the fields of a workload. Each is a label, so that selectors, lists
 * and people's own publishers need no more words for it, and is part of a series' identity. One
 * that is at its default is absent, so that a plain run keeps its series.
 */
public enum WorkloadSetting {
  ARRIVAL,
  RAMP,
  USERS,
  /** How many prompts an unlimited burst has. */
  PROMPTS,
  /** Stands in for the request rate where the tool derives that from the night's throughput. */
  SWEEP_POSITION,
  PREFILL_CONCURRENCY,
  CANCELLATION,
  TRACE,
  SCENARIO,
  LENGTH_RANGE,
  TURNS,
  PREFIX,
  SYSTEM_PROMPT,
  CACHE_BUST,
  IMAGES,
  AUDIO,
  VIDEO,
  BATCH_SIZE,
  PASSAGES,
  /** How many replies each request asks for. */
  CHOICES,
  MODELS,
  ADAPTERS,
  /** The part of a public data set that is used. */
  SUBSET,
  /** A cap on the replies' length, beside the length that the data asks for. */
  TOKEN_LIMIT,
  CHAT_TEMPLATE,
  SAMPLING;

  /** Begins the label of a tool's setting that we do not know. */
  public static final String UNLISTED = "setting.";

  /** Where SGLang and trtllm-bench report the settings of the server under test. */
  private static final List<String> OF_SERVER = List.of("server_info.", "engine.", "world_info.");

  private static final Map<String, WorkloadSetting> BY_LABEL =
      Arrays.stream(values())
          .collect(Collectors.toUnmodifiableMap(WorkloadSetting::label, setting -> setting));
  private static final Set<WorkloadSetting> SWEPT =
      EnumSet.of(USERS, PROMPTS, SWEEP_POSITION, LENGTH_RANGE, TOKEN_LIMIT);

  private final String label = "workload." + name().toLowerCase(Locale.ROOT);

  /** Its key among a run's labels and in a series' identity. */
  public String label() {
    return label;
  }

  /** Its name for people. */
  public String title() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  public static boolean isLabel(String key) {
    return BY_LABEL.containsKey(key);
  }

  /** Whether the key names a level of load or a length, in which the points of one sweep differ. */
  public static boolean variesAlongSweep(String key) {
    return isLabel(key) && SWEPT.contains(BY_LABEL.get(key));
  }

  /** Whether an unlisted setting's label describes the server, and not the load. */
  public static boolean isOfServer(String label) {
    return OF_SERVER.stream().anyMatch(part -> label.startsWith(UNLISTED + part));
  }
}
