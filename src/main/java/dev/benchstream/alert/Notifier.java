package dev.benchstream.alert;

import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.internal.Bulletin;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Text;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/**
 * Tells one channel of incidents and bulletins, in order and at least once. Notifiers never wait
 * for each other.
 */
public final class Notifier {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);

  /** What all notifiers of a server have in common. */
  record Context(
      Duration settle,
      URI dashboard,
      IncidentLog log,
      Clock clock,
      MeterRegistry meters,
      Pacing pacing) {}

  private final String name;
  private final Channel channel;
  private final Context context;
  private final Triage triage;
  private final BulletinTriage bulletinTriage;
  private final Receiver receiver;
  private final Counter delivered;
  private final Counter failed;
  private final Counter refused;

  /** Since when this notifier has been the only sender, with no delivery broken off. */
  private volatile Instant inChargeSince;

  Notifier(ChannelSettings settings, Map<String, String> environment, Context context) {
    this.name = settings.name();
    this.channel = settings.open(environment);
    this.context = context;
    this.triage =
        new Triage(
            settings.match(),
            settings.events(),
            channel.tracksAcknowledgements(),
            context.log(),
            context.dashboard());
    this.bulletinTriage =
        new BulletinTriage(
            settings, channel.tracksAcknowledgements(), context.log(), context.dashboard());
    this.receiver = new Receiver(channel, context.pacing().timeout(), context.clock());
    this.delivered = counter(context.meters(), name, "delivered");
    this.failed = counter(context.meters(), name, "failed");
    this.refused = counter(context.meters(), name, "refused");
    this.inChargeSince = context.clock().instant();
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
        .description(
            "Posts to alert channels: delivered, failed and to be tried again, or refused and dropped")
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

  /**
   * Completes once each event is delivered, filtered out or refused for good, however long that
   * takes. It fails only if the {@link IncidentLog} does. After a failure or a cancellation,
   * deliver the events again.
   */
  public Mono<Void> deliver(List<IncidentEvent> batch) {
    return deliver(batch, List.of());
  }

  /** The same, with bulletins after the events. */
  public Mono<Void> deliver(List<IncidentEvent> batch, List<Bulletin> bulletins) {
    return posts(
            () -> triage.notices(batch, inChargeSince),
            () -> bulletinTriage.announcements(bulletins))
        .index()
        .concatMap(
            post ->
                context
                    .pacing()
                    .pause(post.getT1() == 0 ? Duration.ZERO : channel.spacing())
                    .then(sendUntilSettled(post.getT2())))
        .then()
        .doFinally(
            signal -> {
              if (signal != SignalType.ON_COMPLETE) {
                takeCharge();
              }
            });
  }

  /**
   * To be subscribed to each time that this process comes to own the channel, and cancelled when it
   * stops owning it. Repeats open incidents to a receiver that would forget them; otherwise empty.
   */
  public Mono<Void> keepAlive() {
    Mono<Void> repeats =
        channel
            .repeatInterval()
            .map(
                interval ->
                    repeatOnce(interval).then(context.pacing().pause(interval)).repeat().then())
            .orElse(Mono.empty());
    return Mono.fromRunnable(this::takeCharge).then(repeats);
  }

  private void takeCharge() {
    inChargeSince = context.clock().instant();
  }

  private Flux<Post> posts(
      Supplier<List<Notice>> notices, Supplier<List<Announcement>> announcements) {
    return Mono.fromSupplier(
            () ->
                Stream.concat(
                        channel.posts(notices.get()).stream(),
                        announcements.get().stream().flatMap(one -> channel.posts(one).stream()))
                    .toList())
        .subscribeOn(Schedulers.boundedElastic())
        .flatMapIterable(posts -> posts);
  }

  private Mono<Void> sendUntilSettled(Post post) {
    return attempt(post)
        .flatMap(
            reply ->
                reply.worthRetrying()
                    ? Mono.<Void>error(new Undelivered(reply))
                    : Mono.<Void>empty())
        .retryWhen(
            Retry.from(
                failures ->
                    failures.concatMap(
                        failure ->
                            failure.failure() instanceof Undelivered undelivered
                                ? backOff(post, undelivered.reply, failure.totalRetries() + 1)
                                    .thenReturn(true)
                                : Mono.error(failure.failure()))));
  }

  /** An attempt that is worth making again. */
  private static final class Undelivered extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Reply reply;

    Undelivered(Reply reply) {
      super(reply.reason(), null, false, false);
      this.reply = reply;
    }
  }

  private Mono<Void> backOff(Post post, Reply reply, long failures) {
    Duration wait = context.pacing().backOff(failures, reply);
    LOG.warn(
        "channel {}: {} is not delivered yet ({}); trying again in {} s",
        name,
        post.subject(),
        reply.reason(),
        Text.number(wait.toMillis() / 1000.0));
    return context.pacing().pause(wait);
  }

  // Never retried: a late repeat could bring back an incident that has been resolved meanwhile.
  // Incidents younger than one interval are left to deliver, which may yet find them withdrawn.
  private Mono<Void> repeatOnce(Duration interval) {
    Supplier<Instant> announcedBy = () -> context.clock().instant().minus(interval);
    return posts(
            () -> triage.stillOpen(announcedBy.get()),
            () -> bulletinTriage.stillOpen(announcedBy.get()))
        .concatMap(this::attempt)
        .filter(Reply::worthRetrying)
        .next()
        .map(Reply::reason)
        .onErrorResume(fault -> Mono.just(Faults.describe(fault)))
        .doOnNext(
            reason -> LOG.warn("channel {}: open incidents were not repeated ({})", name, reason))
        .then();
  }

  private Mono<Reply> attempt(Post post) {
    return receiver
        .send(post)
        .doOnNext(
            reply -> {
              if (reply.delivered()) {
                delivered.increment();
              } else if (reply.worthRetrying()) {
                failed.increment();
              } else {
                refused.increment();
                LOG.error(
                    "channel {}: {} was refused ({}) and is dropped",
                    name,
                    post.subject(),
                    reply.reason());
              }
            });
  }

  @Override
  public String toString() {
    return "channel " + name;
  }
}
