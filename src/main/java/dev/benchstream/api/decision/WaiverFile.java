package dev.benchstream.api.decision;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Times;
import dev.benchstream.schemas.text.UserError;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file of waivers that a team keeps under review, as it is read and as it is sent to a server.
 *
 * @param name tells it from other files, whose waivers it leaves alone
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record WaiverFile(@Nullable String name, List<Entry> waivers) {
  private static final int MOST = 2000;

  public WaiverFile(@Nullable String name, @Nullable List<Entry> waivers) {
    // An empty or cut-off file must not pass for the wish to revoke everything.
    if (waivers == null) {
      throw new UserError("a list under waivers is needed; to revoke all, write waivers: []");
    }
    if (waivers.size() > MOST || waivers.stream().anyMatch(Objects::isNull)) {
      throw new UserError("waivers takes up to " + MOST + " entries, and no empty one");
    }
    this.name = name == null ? null : DecisionRequest.text("name", name);
    this.waivers = waivers.stream().distinct().toList();
  }

  /**
   * One waiver. {@code expires} is a date or a time, so that the file means the same on any day.
   */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Entry(
      Selector scope,
      List<Figure> metrics,
      Bound boundPercent,
      String ticket,
      String expires,
      String reason) {
    public Entry(
        @Nullable Selector scope,
        @Nullable List<Figure> metrics,
        @Nullable Bound boundPercent,
        @Nullable String ticket,
        @Nullable String expires,
        @Nullable String reason) {
      if (scope == null || scope.terms().isEmpty()) {
        throw new UserError(
            "scope is needed, such as 'cluster=east,model=Qwen*'; 'series=*' is everything");
      }
      if (metrics != null && metrics.stream().anyMatch(Objects::isNull)) {
        throw new UserError("an entry of metrics is empty");
      }
      this.scope = scope;
      this.metrics = metrics == null ? List.of() : List.copyOf(metrics);
      this.boundPercent = boundPercent != null ? boundPercent : Bound.parse("");
      this.ticket = DecisionRequest.text("ticket", ticket);
      this.expires = DecisionRequest.text("expires", expires);
      this.reason = DecisionRequest.text("reason", reason);
      Instant unused = Times.parse("expires", this.expires);
    }

    Decision.Waive terms(String file) {
      return new Decision.Waive(
          scope,
          metrics,
          boundPercent.percent(),
          ticket,
          Times.parse("expires", expires),
          List.of(),
          file);
    }
  }

  /** The largest loss that is covered. */
  public record Bound(double percent) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Bound read(JsonNode given) {
      return parse(given.asText());
    }

    /** Takes 12 and 12% alike. */
    public static Bound parse(String text) {
      Matcher number = Pattern.compile("(\\d+(\\.\\d+)?)\\s*%?").matcher(text.strip());
      return new Bound(
          DecisionRequest.percent(
              "bound_percent", number.matches() ? Double.valueOf(number.group(1)) : null));
    }

    @JsonValue
    BigDecimal written() {
      return new BigDecimal(Text.exact(percent));
    }
  }
}
