package dev.benchstream.analyze.policy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What an hour of one GPU costs, by the label {@code gpu}, in any one currency. A name may hold
 * {@code *}, and a bare number is the price of every GPU.
 */
public record GpuPrices(@JsonValue Map<String, Double> byGpu) {
  public static final GpuPrices NONE = new GpuPrices(Map.of());

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static GpuPrices read(JsonNode given) {
    if (!given.isObject()) {
      return parse(given.asText());
    }
    Map<String, Double> prices = new TreeMap<>();
    given.properties().forEach(gpu -> prices.put(gpu.getKey(), price(gpu.getValue().asText())));
    return new GpuPrices(prices);
  }

  /** One price for every GPU. */
  public static GpuPrices parse(String price) {
    return new GpuPrices(Map.of("*", price(price)));
  }

  private static double price(String text) {
    double price =
        text.strip().matches("\\d{1,9}(\\.\\d*)?|\\.\\d+") ? Double.parseDouble(text) : 0;
    if (price == 0) {
      throw new UserError(
          Text.quote(text)
              + " is not the price of a GPU hour: a number above 0 with no currency sign, such as 2.50");
    }
    return price;
  }

  /** The longest name that matches decides. Null if none does: a price is never guessed. */
  public @Nullable Double of(@Nullable String gpu) {
    Map<String, String> wanted =
        Map.of("gpu", Objects.requireNonNullElse(gpu, "").toLowerCase(Locale.ROOT));
    return byGpu.keySet().stream()
        .filter(name -> new Selector(Map.of("gpu", name.toLowerCase(Locale.ROOT))).matches(wanted))
        .max(
            Comparator.<String>comparingInt(name -> name.replace("*", "").length())
                .thenComparing(name -> !name.contains("*")))
        .map(byGpu::get)
        .orElse(null);
  }
}
