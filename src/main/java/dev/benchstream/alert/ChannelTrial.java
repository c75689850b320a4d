package dev.benchstream.alert;

import static java.util.Objects.requireNonNull;

import dev.benchstream.alert.channel.Attempt;
import dev.benchstream.alert.channel.Channel;
import dev.benchstream.alert.channel.ChannelSettings;
import dev.benchstream.alert.channel.ChannelType;
import dev.benchstream.alert.channel.Receiver;
import dev.benchstream.alert.message.EventKind;
import dev.benchstream.alert.message.Notification;
import dev.benchstream.alert.message.SampleProblem;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tries a channel with a {@link SampleProblem}, which it opens and at once resolves. */
public final class ChannelTrial {
  private static final int RESOLVE_RETRIES = 2;

  /** How a trial went, with a few words on it that hold no secret. */
  public record Result(String channel, ChannelType type, boolean ok, String detail) {}

  private final Map<String, String> environment;
  private final URI dashboard;
  private final Clock clock;
  private final Pacing pacing;

  public ChannelTrial(
      AlertSettings settings,
      Map<String, String> environment,
      URI fallbackDashboardUrl,
      Clock clock) {
    this(environment, settings.dashboardOr(fallbackDashboardUrl), clock, Pacing.REAL);
  }

  ChannelTrial(Map<String, String> environment, URI dashboard, Clock clock, Pacing pacing) {
    this.environment = environment;
    this.dashboard = dashboard;
    this.clock = clock;
    this.pacing = pacing;
  }

  /** Blocks until the receiver has answered. The channel's selector does not apply. */
  public Result run(ChannelSettings settings) {
    Optional<String> fault;
    try {
      Channel channel = settings.open(environment);
      Receiver receiver = new Receiver(channel, pacing.timeout(), clock, pacing::pause);
      SampleProblem sample =
          new SampleProblem(
              Ids.of(settings.name(), clock.instant().toString()), clock.instant(), dashboard);
      fault =
          triedKinds(settings.events()).stream()
              .map(kind -> openAndResolve(channel, receiver, sample.notifications(kind)))
              .filter(Optional::isPresent)
              .findFirst()
              .orElse(Optional.empty());
    } catch (UserError e) {
      fault = Optional.of(Faults.describe(e));
    }
    return new Result(
        settings.name(),
        settings.type(),
        fault.isEmpty(),
        fault.orElse("opened and resolved a test alert"));
  }

  /** What a regression would send; for a channel that hears of none, what else it takes. */
  private static List<EventKind> triedKinds(List<EventKind> wanted) {
    List<EventKind> ofRegressions =
        wanted.stream()
            .filter(kind -> kind == EventKind.INCIDENT || kind == EventKind.PROBLEM)
            .toList();
    return ofRegressions.isEmpty() ? wanted : ofRegressions;
  }

  private Optional<String> openAndResolve(
      Channel channel, Receiver receiver, List<Notification> news) {
    Attempt opened =
        requireNonNull(receiver.send(channel.render(news.get(0)).orElseThrow()).block());
    if (news.size() == 1) {
      return opened.delivered() ? Optional.empty() : Optional.of(opened.reason());
    }
    // Even after a failure: a receiver can act on a post and yet not answer it.
    Attempt resolved =
        requireNonNull(
            pacing
                .pause(channel.spacing())
                .then(receiver.send(channel.render(news.get(1).on(opened.ticket())).orElseThrow()))
                .repeat(opened.delivered() ? RESOLVE_RETRIES : 0)
                .takeUntil(Attempt::delivered)
                .blockLast());
    if (!opened.delivered()) {
      return Optional.of(opened.reason());
    }
    return resolved.delivered()
        ? Optional.empty()
        : Optional.of(
            "opened a test alert but could not resolve it ("
                + resolved.reason()
                + "); close it at the receiver");
  }
}
