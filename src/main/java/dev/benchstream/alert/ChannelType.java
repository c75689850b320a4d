package dev.benchstream.alert;

import dev.benchstream.schemas.Word;

/** The kinds of receiver. A new one is a {@link Channel}, a line here and a contract test. */
public enum ChannelType implements Word {
  WEBHOOK,
  SLACK,
  PAGERDUTY,
  ALERTMANAGER;

  Channel open(ChannelSettings settings, Credentials credentials) {
    return switch (this) {
      case WEBHOOK -> new WebhookChannel(credentials);
      case SLACK -> new SlackChannel(credentials);
      case PAGERDUTY -> new PagerDutyChannel(credentials, settings.severity());
      case ALERTMANAGER -> new AlertmanagerChannel(credentials, settings.severity());
    };
  }
}
