package dev.benchstream.alert.channel;

import dev.benchstream.alert.message.EventKind;
import dev.benchstream.alert.message.Urls;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.Word;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code alerts.channels}. It names where secrets are; {@link Credentials} reads them.
 *
 * @param name also names the channel's place in the incident log, so a renamed channel is a new one
 * @param match held against a series' fields and team, and the labels of its run
 * @param severity for receivers that rank alerts
 * @param events what it is told of
 * @param repository with {@code labels}, where and how a GitHub channel opens issues
 */
public record ChannelSettings(
    String name,
    ChannelType type,
    Selector match,
    @Nullable String url,
    @Nullable String urlFile,
    @Nullable String urlEnv,
    @Nullable String secretFile,
    @Nullable String secretEnv,
    Severity severity,
    List<EventKind> events,
    @Nullable String repository,
    List<String> labels) {

  /** PagerDuty's scale, which is also the custom among Prometheus users. */
  public enum Severity implements Word {
    CRITICAL,
    ERROR,
    WARNING,
    INFO
  }

  /** One that no settings file names. With null for {@code events}, it hears of the usual ones. */
  public static ChannelSettings webhook(String name, String url, @Nullable List<EventKind> events) {
    return new ChannelSettings(
        name, ChannelType.WEBHOOK, null, url, null, null, null, null, null, events, null, null);
  }

  public ChannelSettings(
      @Nullable String name,
      @Nullable ChannelType type,
      @Nullable Selector match,
      @Nullable String url,
      @Nullable String urlFile,
      @Nullable String urlEnv,
      @Nullable String secretFile,
      @Nullable String secretEnv,
      @Nullable Severity severity,
      @Nullable List<EventKind> events,
      @Nullable String repository,
      @Nullable List<String> labels) {
    if (name == null || !name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,63}")) {
      throw new UserError("a channel needs a name of up to 64 letters, digits, '.', '_' or '-'");
    }
    if (type == null) {
      throw new UserError(
          "a channel needs a type: "
              + Arrays.stream(ChannelType.values())
                  .map(Word::word)
                  .collect(Collectors.joining(", ")));
    }
    if (Stream.of(url, urlFile, urlEnv).filter(Objects::nonNull).count() > 1) {
      throw new UserError("give only one of url, url_file and url_env");
    }
    if (secretFile != null && secretEnv != null) {
      throw new UserError("give only one of secret_file and secret_env");
    }
    if (url != null) {
      Urls.parse(url, "url");
    }
    if (type != ChannelType.GITHUB && (repository != null || labels != null)) {
      throw new UserError(
          "repository and labels go with the type github; match chooses runs by their labels");
    }
    if (type == ChannelType.GITHUB
        && (repository == null || !repository.matches("[\\w-]+/(?!\\.+$)[\\w.-]+"))) {
      throw new UserError("a github channel needs a repository, as OWNER/NAME");
    }
    if (labels != null && labels.stream().anyMatch(label -> label == null || label.isBlank())) {
      throw new UserError("an entry of labels is empty");
    }
    this.repository = repository;
    this.labels = labels == null ? List.of() : List.copyOf(labels);
    this.name = name;
    this.type = type;
    this.match = Objects.requireNonNullElse(match, Selector.ALL);
    this.url = url;
    this.urlFile = urlFile;
    this.urlEnv = checkedVariable("url_env", urlEnv);
    this.secretFile = secretFile;
    this.secretEnv = checkedVariable("secret_env", secretEnv);
    this.severity = Objects.requireNonNullElse(severity, Severity.WARNING);
    this.events = type.checked(events);
  }

  // Later messages name the variable, which would reveal a secret that was pasted in its place.
  private static @Nullable String checkedVariable(String key, @Nullable String variable) {
    if (variable != null && !variable.matches("[A-Z_][A-Z0-9_]*")) {
      throw new UserError(
          key + " takes the upper-case name of an environment variable, not its value");
    }
    return variable;
  }

  /** Throws {@link UserError} if a URL or secret is missing or malformed. */
  public Channel open(Map<String, String> environment) {
    try {
      return type.open(this, new Credentials(this, environment));
    } catch (UserError e) {
      throw new UserError("alert channel " + name + ": " + e.getMessage());
    }
  }

  /** Without the URL, which is often the secret. */
  @Override
  public String toString() {
    return name + " (" + type.word() + ")";
  }
}
