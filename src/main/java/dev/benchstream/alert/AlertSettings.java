package dev.benchstream.alert;

import dev.benchstream.alert.channel.ChannelSettings;
import dev.benchstream.alert.message.Urls;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.UserError;
import java.net.URI;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code alerts} section of the settings file.
 *
 * @param dashboardUrl where people reach the dashboard, for links; null for the server's own
 *     address
 * @param settle how long to wait for more events before anyone is told
 */
public record AlertSettings(
    List<ChannelSettings> channels, @Nullable String dashboardUrl, Duration settle) {
  public static final AlertSettings DEFAULTS = new AlertSettings(null, null, null);

  public AlertSettings(
      @Nullable List<ChannelSettings> channels,
      @Nullable String dashboardUrl,
      @Nullable Duration settle) {
    this.channels = channels == null ? List.of() : checked(channels);
    this.dashboardUrl = dashboardUrl;
    this.settle = Objects.requireNonNullElse(settle, Duration.ofSeconds(3));
    if (dashboardUrl != null) {
      URI url = Urls.parse(dashboardUrl, "dashboard_url");
      if (url.getRawUserInfo() != null
          || url.getRawQuery() != null
          || url.getRawFragment() != null) {
        throw new UserError(
            "dashboard_url goes into every message, so it may hold no password, query or fragment");
      }
    }
  }

  private static List<ChannelSettings> checked(List<ChannelSettings> channels) {
    Set<String> names = new HashSet<>();
    for (ChannelSettings channel : channels) {
      if (channel == null) {
        throw new UserError("an entry of channels is empty");
      }
      if (!names.add(channel.name())) {
        throw new UserError("two channels are named " + channel.name());
      }
    }
    return List.copyOf(channels);
  }

  /** Adds the channel of {@code --webhook URL}, under a name that is stable and hides the URL. */
  public AlertSettings withWebhook(URI url) {
    String address = Urls.parse(url.toString(), "--webhook").toString();
    String name = "webhook-" + Ids.of(address).substring(0, 8);
    ChannelSettings added = ChannelSettings.webhook(name, address, null);
    return new AlertSettings(
        Stream.concat(channels.stream(), Stream.of(added)).distinct().toList(),
        dashboardUrl,
        settle);
  }

  URI dashboardOr(URI fallback) {
    return dashboardUrl == null ? fallback : URI.create(dashboardUrl.strip());
  }
}
