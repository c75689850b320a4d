package dev.benchstream.alert;

import dev.benchstream.alert.channel.Attempt;
import dev.benchstream.alert.channel.Channel;
import dev.benchstream.alert.channel.ChannelSettings;
import dev.benchstream.alert.channel.Receiver;
import dev.benchstream.schemas.text.UserError;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One channel of a server, ready for a {@link Courier}. Channels never wait for each other. */
public final class Notifier {
  /** What all notifiers of a server have in common. */
  record Context(
      Duration settle,
      URI dashboard,
      IncidentLog log,
      Clock clock,
      MeterRegistry meters,
      Pacing pacing) {}

  final Channel channel;
  final Context context;
  final Audience audience;
  final Receiver receiver;
  private final String name;
  private final Counter delivered;
  private final Counter failed;
  private final Counter refused;

  Notifier(ChannelSettings settings, Map<String, String> environment, Context context) {
    this.name = settings.name();
    this.channel = settings.open(environment);
    this.context = context;
    this.audience =
        new Audience(
            settings.match(),
            settings.events(),
            channel.followsStanding(),
            context.log(),
            context.dashboard());
    this.receiver =
        new Receiver(channel, context.pacing().timeout(), context.clock(), context.pacing()::pause);
    this.delivered = counter(context.meters(), name, "delivered");
    this.failed = counter(context.meters(), name, "failed");
    this.refused = counter(context.meters(), name, "refused");
  }

  /**
   * One notifier a channel. Throws {@link UserError} if a URL or secret is missing or malformed.
   */
  public static List<Notifier> forChannels(
      AlertSettings settings,
      Map<String, String> environment,
      URI fallbackDashboardUrl,
      IncidentLog log,
      Clock clock,
      MeterRegistry meters) {
    Context context =
        new Context(
            settings.settle(),
            settings.dashboardOr(fallbackDashboardUrl),
            log,
            clock,
            meters,
            Pacing.REAL);
    return settings.channels().stream()
        .map(channel -> new Notifier(channel, environment, context))
        .toList();
  }

  private static Counter counter(MeterRegistry meters, String channel, String outcome) {
    return Counter.builder("benchstream.deliveries")
        .description("Posts to alert channels: delivered, failed, or refused for their content")
        .tags("channel", channel, "outcome", outcome)
        .register(meters);
  }

  public String name() {
    return name;
  }

  /** How long to wait for more events before delivering a batch. */
  public Duration settle() {
    return context.settle();
  }

  void count(Attempt reply) {
    (reply.delivered() ? delivered : reply.holdsUpAll() ? failed : refused).increment();
  }

  @Override
  public String toString() {
    return "channel " + name;
  }
}
