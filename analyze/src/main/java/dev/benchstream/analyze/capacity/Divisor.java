package dev.benchstream.analyze.capacity;

import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Word;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The GPUs that throughput is divided by. One axis never mixes the two. */
public enum Divisor implements Word {
  /** All that serve: the label {@code gpus}, else {@code prefill_gpus} plus {@code decode_gpus}. */
  GPU("tokens/s/GPU", "gpus"),
  /** Only the decode side of disaggregated serving. */
  DECODE_GPU("tokens/s/decode GPU", "decode_gpus");

  private final String unit;
  private final String label;

  Divisor(String unit, String label) {
    this.unit = unit;
    this.label = label;
  }

  public String unit() {
    return unit;
  }

  /** Null unless the labels say: a count is never guessed. */
  @Nullable Double countIn(Map<String, String> labels) {
    if (this == GPU && !labels.containsKey(label)) {
      Double prefill = count(labels.get("prefill_gpus"));
      Double decode = DECODE_GPU.countIn(labels);
      return prefill == null || decode == null ? null : prefill + decode;
    }
    return count(labels.get(label));
  }

  /** Why {@link #countIn} has no answer. */
  String lackIn(Map<String, String> labels) {
    String given = labels.get(label);
    return given == null
        ? "no GPU count: it needs the label " + label
        : "the label " + label + " is " + Text.quote(given) + ", which is not a GPU count";
  }

  private static @Nullable Double count(@Nullable String text) {
    double count =
        text != null && text.matches("\\d{1,9}(\\.\\d{1,9})?") ? Double.parseDouble(text) : 0;
    return count > 0 ? count : null;
  }
}
