package dev.benchstream.alert.channel;

import static java.util.Objects.requireNonNull;

import dev.benchstream.alert.message.EventKind;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.Word;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The kinds of receiver. A new one is a {@link Channel}, a line here and a contract test. */
public enum ChannelType implements Word {
  WEBHOOK,
  SLACK,
  PAGERDUTY,
  ALERTMANAGER,
  GITHUB;

  /** What a channel of this type is told of, given what its settings ask for. */
  List<EventKind> checked(@Nullable List<EventKind> asked) {
    List<EventKind> possible =
        switch (this) {
          case WEBHOOK -> List.of(EventKind.values());
          case GITHUB -> List.of(EventKind.PROBLEM);
          case SLACK, PAGERDUTY -> List.of(EventKind.PROBLEM, EventKind.SILENCE);
          case ALERTMANAGER -> List.of(EventKind.INCIDENT, EventKind.SILENCE);
        };
    if (asked == null) {
      // A program that was written for incidents may not expect anything else.
      return this == WEBHOOK ? List.of(EventKind.INCIDENT) : possible;
    }
    if (asked.isEmpty()
        || asked.stream().anyMatch(kind -> kind == null || !possible.contains(kind))) {
      throw new UserError(
          "events of a "
              + word()
              + " channel must be some of "
              + possible.stream().map(Word::word).collect(Collectors.joining(", ")));
    }
    return List.copyOf(asked);
  }

  Channel open(ChannelSettings settings, Credentials credentials) {
    return switch (this) {
      case WEBHOOK -> new WebhookChannel(credentials);
      case SLACK -> new SlackChannel(credentials);
      case PAGERDUTY -> new PagerDutyChannel(credentials, settings.severity());
      case ALERTMANAGER -> new AlertmanagerChannel(credentials, settings.severity());
      case GITHUB ->
          new GitHubChannel(credentials, requireNonNull(settings.repository()), settings.labels());
    };
  }
}
