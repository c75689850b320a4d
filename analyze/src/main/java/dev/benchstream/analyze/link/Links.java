package dev.benchstream.analyze.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.analyze.owner.Ownership;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.text.UserError;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code links} section of the settings file. Each is a URL in which {@code {NAME}} stands for
 * a label or field of the run. A template gives no link for a run that lacks one of its names.
 *
 * @param range also has {@code {good}} and {@code {bad}}
 * @param job for runs without the label {@code ci_url}
 * @param ticket has only {@code {ticket}}
 */
public record Links(
    @Nullable String commit,
    @Nullable String range,
    @Nullable String job,
    @Nullable String ticket) {
  public static final Links NONE = new Links(null, null, null, null);

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([A-Za-z_][\\w.-]*)}");
  private static final Pattern FIXED_HOST = Pattern.compile("(?s)[^/{]*//[^/?#{]+([/?#].*)?");
  private static final Pattern DOT_SEGMENT = Pattern.compile("(^|/)\\.\\.?(/|$)");

  /** A line of a message has room for this much. */
  private static final int LONGEST = 380;

  public Links {
    check("commit", commit, "commit");
    check("range", range, "good", "bad");
    check("job", job);
    check("ticket", ticket, "ticket");
    if (ticket != null && PLACEHOLDER.matcher(ticket.replace("{ticket}", "")).find()) {
      throw new UserError("ticket may hold no other name than {ticket}");
    }
  }

  private static void check(String key, @Nullable String template, String... needed) {
    if (template == null) {
      return;
    }
    // A label must never choose the host that people are sent to.
    if (!FIXED_HOST.matcher(template).matches()
        || !isWebAddress(PLACEHOLDER.matcher(template).replaceAll("x"))) {
      throw new UserError(
          key
              + " must be an http:// or https:// URL with no password, and with {NAME} only after its host");
    }
    for (String name : needed) {
      if (!template.contains("{" + name + "}")) {
        throw new UserError(key + " must hold {" + name + "}");
      }
    }
  }

  private static boolean isWebAddress(String text) {
    try {
      URI url = new URI(text);
      return text.matches("(?i)https?://\\p{Graph}+")
          && text.length() <= LONGEST
          && url.getHost() != null
          && url.getRawUserInfo() == null;
    } catch (URISyntaxException e) {
      return false;
    }
  }

  /** A run's commit and job. {@code fields} are its {@link Run#fields}, here and below. */
  public List<Link> ofRun(Map<String, String> fields) {
    return ofRange(null, fields.get("commit"), fields);
  }

  /** The commits between two runs, each end, and the job of the later run. */
  public List<Link> ofRange(
      @Nullable String good, @Nullable String bad, Map<String, String> fields) {
    List<Link> links = new ArrayList<>();
    if (good != null && bad != null && !Commits.same(good, bad)) {
      fill(Link.Kind.RANGE, good + ".." + bad, range, fields, Map.of("good", good, "bad", bad))
          .ifPresent(links::add);
    }
    Stream.of(good, bad)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(id -> ofCommit(id, fields).ifPresent(links::add));
    String build = fields.getOrDefault("build", "job");
    given(Link.Kind.JOB, build, fields.getOrDefault("ci_url", ""))
        .or(() -> fill(Link.Kind.JOB, build, job, fields, Map.of()))
        .ifPresent(links::add);
    return links;
  }

  public Optional<Link> ofCommit(String id, Map<String, String> fields) {
    return fill(Link.Kind.COMMIT, id, commit, fields, Map.of("commit", id));
  }

  /** A waiver's or an assignment's ticket. */
  public Optional<Link> ofDecision(Decision decision) {
    if (decision.action() instanceof Decision.Assign assign) {
      return Optional.ofNullable(assign.ticket()).flatMap(this::ofTicket);
    }
    return decision.action() instanceof Decision.Waive waiver
        ? ofTicket(waiver.ticket())
        : Optional.empty();
  }

  /** A problem's ticket. */
  public Optional<Link> ofTicket(Ownership ownership) {
    return Optional.ofNullable(ownership.ticket()).flatMap(this::ofTicket);
  }

  /** It may be an address already. */
  public Optional<Link> ofTicket(String name) {
    return given(Link.Kind.TICKET, name, name)
        .or(() -> fill(Link.Kind.TICKET, name, ticket, Map.of(), Map.of("ticket", name)));
  }

  private static Optional<Link> given(Link.Kind kind, String text, String url) {
    return isWebAddress(url) ? Optional.of(new Link(kind, text, url)) : Optional.empty();
  }

  private static Optional<Link> fill(
      Link.Kind kind,
      String text,
      @Nullable String template,
      Map<String, String> fields,
      Map<String, String> own) {
    if (template == null) {
      return Optional.empty();
    }
    Function<MatchResult, String> value =
        name -> own.getOrDefault(name.group(1), fields.getOrDefault(name.group(1), "")).strip();
    if (PLACEHOLDER
        .matcher(template)
        .results()
        .map(value)
        .anyMatch(one -> one.isEmpty() || DOT_SEGMENT.matcher(one).find())) {
      return Optional.empty();
    }
    // Slashes stay, for a label such as repo=acme/engine.
    return given(
        kind,
        text,
        PLACEHOLDER
            .matcher(template)
            .replaceAll(
                name ->
                    URLEncoder.encode(value.apply(name), UTF_8)
                        .replace("+", "%20")
                        .replace("%2F", "/")));
  }
}
