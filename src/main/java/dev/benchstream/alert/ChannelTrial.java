package dev.benchstream.alert;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.internal.symptom.Symptoms;
import dev.benchstream.schemas.Ids;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.text.Faults;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tries a channel with a made-up incident, which it opens and at once resolves. */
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
      fault =
          openAndResolve(
              settings.open(environment), Ids.of(settings.name(), clock.instant().toString()));
    } catch (UserError e) {
      fault = Optional.of(Faults.describe(e));
    }
    return new Result(
        settings.name(),
        settings.type(),
        fault.isEmpty(),
        fault.orElse("opened and resolved a test incident"));
  }

  private Optional<String> openAndResolve(Channel channel, String id) {
    Receiver receiver = new Receiver(channel, pacing.timeout(), clock);
    Instant now = clock.instant();
    Reply opened =
        requireNonNull(receiver.send(post(channel, id, IncidentEvent.Type.OPENED, now)).block());
    // Even after a failure: a receiver can act on a post and yet not answer it.
    Reply resolved =
        requireNonNull(
            pacing
                .pause(channel.spacing())
                .then(receiver.send(post(channel, id, IncidentEvent.Type.RESOLVED, now)))
                .repeat(opened.delivered() ? RESOLVE_RETRIES : 0)
                .takeUntil(Reply::delivered)
                .blockLast());
    if (!opened.delivered()) {
      return Optional.of(opened.reason());
    }
    return resolved.delivered()
        ? Optional.empty()
        : Optional.of(
            "opened a test incident but could not resolve it ("
                + resolved.reason()
                + "); close it at the receiver");
  }

  private Post post(Channel channel, String id, IncidentEvent.Type type, Instant now) {
    Incident.RunRef run = new Incident.RunRef("test", now, null);
    Incident incident =
        new Incident(
            "test-" + id,
            "test",
            "Test of an alert channel",
            "benchstream-test",
            null,
            Map.of("cluster", "benchstream-test", "series", "test"),
            type == IncidentEvent.Type.OPENED ? Incident.State.OPEN : Incident.State.RESOLVED,
            "only a test, sent by 'benchstream alerts test'",
            Incident.Shape.OVERALL,
            0,
            List.of(),
            null,
            run,
            run,
            null,
            List.of(),
            null);
    IncidentEvent event = new IncidentEvent(Ids.of(id, type.word()), type, false, now, incident);
    return channel
        .posts(
            List.of(
                new Notice(
                    event,
                    now,
                    List.of(),
                    dashboard,
                    List.of(),
                    null,
                    false,
                    Symptoms.NONE,
                    List.of())))
        .get(0);
  }
}
