package dev.benchstream.alert;

import dev.benchstream.alert.channel.Attempt;
import dev.benchstream.alert.channel.Post;
import dev.benchstream.alert.message.AlertEvent;
import dev.benchstream.alert.message.EventKind;
import dev.benchstream.alert.message.Notification;
import dev.benchstream.schemas.problem.Delivery.Failure;
import dev.benchstream.schemas.problem.Delivery.Place;
import dev.benchstream.schemas.problem.Delivery.Receipt;
import dev.benchstream.schemas.problem.Delivery.Refusal;
import dev.benchstream.schemas.problem.Delivery.Standing;
import dev.benchstream.schemas.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Delivers to one channel, for one time as its owner. Each message's outcome is in the log before
 * the next goes out, so a crash repeats at most one. Its calls must not overlap, and after one that
 * failed or was cancelled it is of no more use.
 */
public final class Courier {
  private static final Logger LOG = LoggerFactory.getLogger(Courier.class);

  /** How long a refused message is tried that is about nothing open, such as an end. */
  private static final Duration LAST_WORD = Duration.ofDays(7);

  /** When to try a refused message next. A new owner tries each at once. */
  private record Retry(long refusals, Instant due) {
    static final Retry AT_ONCE = new Retry(0, Instant.MIN);
  }

  private final Notifier notifier;
  private final Audience audience;
  private final IncidentLog log;
  private final Pacing pacing;
  private final DeliveryJournal journal;
  private final Place takenOverAt;
  private final Map<String, Retry> retries = new HashMap<>();
  private Instant lastPost = Instant.EPOCH;
  private Instant nextRepeat = Instant.MIN;

  /** An earlier owner may have been sending any event before {@code takenOverAt}. */
  public Courier(Notifier notifier, DeliveryJournal journal, Place takenOverAt) {
    this.notifier = notifier;
    this.audience = notifier.audience;
    this.log = notifier.context.log();
    this.pacing = notifier.context.pacing();
    this.journal = journal;
    this.takenOverAt = takenOverAt;
  }

  /**
   * Makes a channel's first record, or its first after a restore. It is owed nothing from before.
   *
   * @param told the channel counts as knowing what was announced before this place
   */
  public Mono<Void> enrol(Place told) {
    Flux<Receipt> forgiven =
        Flux.fromIterable(journal.receipts())
            .filter(one -> one.refused() != null)
            .map(one -> new Receipt(one.subject(), one.heard(), null, one.ticket()));
    Flux<Receipt> known =
        open()
            .filter(event -> audience.wasAnnouncedBefore(told, event))
            .map(
                event ->
                    new Receipt(
                        event.subject(),
                        event.standing(),
                        null,
                        journal.receipt(event.subject()).ticket()));
    return forgiven
        .concatWith(known)
        .collectList()
        .flatMap(receipts -> journal.write(journal.place(), null, receipts));
  }

  /** Tells of what is open and unknown to the channel, because it is new or its settings are. */
  public Mono<Void> introduce() {
    return open()
        .filter(event -> event.standing() != Standing.WAIVED)
        .concatMap(
            event ->
                Mono.defer(
                    () -> journal.receipt(event.subject()).live() ? Mono.empty() : tell(event)))
        .then();
  }

  /**
   * Completes once each event is delivered, passed over or kept as refused, however long that
   * takes.
   *
   * @param next the place after the batch
   */
  public Mono<Void> deliver(List<AlertEvent> batch, Place next) {
    return Flux.fromIterable(batch)
        .concatMap(
            event ->
                tell(event)
                    .then(Mono.fromRunnable(() -> journal.skipTo(event.after(journal.place())))))
        .then(Mono.fromRunnable(() -> journal.skipTo(next)));
  }

  /** To be called often between batches: sends what is due again. */
  public Mono<Void> tend() {
    return Mono.defer(this::retryRefused).then(Mono.defer(this::repeat));
  }

  private Flux<AlertEvent> open() {
    return ask(() -> log.openAt(journal.place()))
        .flatMapIterable(events -> events)
        .publishOn(Schedulers.boundedElastic())
        .filter(event -> event.standing() != Standing.OVER && event.kind() != EventKind.RERUN);
  }

  /** Gives the receiver's last reply, if there was anything to send. */
  private Mono<Attempt> tell(AlertEvent event) {
    return ask(() -> notification(event))
        .flatMap(
            found -> found.map(this::send).orElseGet(() -> dropIfMoot(event).then(Mono.empty())));
  }

  private Optional<Notification> notification(AlertEvent event) {
    Standing heard = journal.receipt(event.subject()).heard();
    // If the opening may have gone out unrecorded, it is repeated, so that its end follows.
    boolean mayBeUnrecorded = heard == Standing.OVER && event.isBefore(takenOverAt);
    return !mayBeUnrecorded && audience.isWithdrawn(event)
        ? Optional.empty()
        : audience.notification(event, heard);
  }

  /** A kept message outlives a later event that needs none only if it is news of its own. */
  private Mono<Void> dropIfMoot(AlertEvent event) {
    Receipt receipt = journal.receipt(event.subject());
    Refusal kept = receipt.refused();
    if (kept == null) {
      return Mono.empty();
    }
    return ask(() -> eventOf(receipt).filter(one -> !one.quiet()).isPresent())
        .flatMap(
            news ->
                news && receipt.heard() != Standing.OVER && kept.position() != event.position()
                    ? Mono.empty()
                    : settle(event, receipt.heard(), null));
  }

  private Mono<Attempt> send(Notification notification) {
    AlertEvent event = notification.event();
    Post post =
        notifier
            .channel
            .render(notification.on(journal.receipt(event.subject()).ticket()))
            .orElse(null);
    if (post == null) {
      return settle(event, notification.standing(), null).then(Mono.empty());
    }
    AtomicLong failures = new AtomicLong();
    return attempt(post)
        .delayUntil(reply -> note(notification, reply))
        .doOnNext(notifier::count)
        .delayUntil(
            reply ->
                reply.holdsUpAll()
                    ? pacing.pause(backOff(notification, reply, failures.incrementAndGet()))
                    : Mono.empty())
        .repeat()
        .skipWhile(Attempt::holdsUpAll)
        .next();
  }

  private Mono<Attempt> attempt(Post post) {
    return Mono.defer(
            () -> {
              Duration spacing = notifier.channel.spacing();
              Duration passed = Duration.between(lastPost, now()).abs();
              return passed.compareTo(spacing) < 0
                  ? pacing.pause(spacing.minus(passed))
                  : Mono.empty();
            })
        .then(notifier.receiver.send(post))
        .doOnNext(reply -> lastPost = now());
  }

  private Mono<Void> note(Notification notification, Attempt reply) {
    AlertEvent event = notification.event();
    if (reply.holdsUpAll()) {
      return noteOutage(reply.reason());
    }
    if (reply.delivered()) {
      return settle(
          event, new Receipt(event.subject(), notification.standing(), null, reply.ticket()));
    }
    Refusal earlier = journal.receipt(event.subject()).refused();
    Failure failure = continued(earlier == null ? null : earlier.failure(), reply.reason());
    if (notification.standing() == Standing.OVER
        && now().isAfter(failure.since().plus(LAST_WORD))) {
      LOG.error(
          "{}: {} is still refused ({}), and is given up", notifier, notification, reply.reason());
      return settle(event, Standing.OVER, null);
    }
    long refusals = retryOf(event.subject()).refusals() + 1;
    retries.put(
        event.subject(), new Retry(refusals, now().plus(backOff(notification, reply, refusals))));
    return settle(event, notification.heard(), new Refusal(event.position(), failure));
  }

  private Duration backOff(Notification notification, Attempt reply, long failures) {
    Duration wait = pacing.backOff(failures, reply);
    LOG.warn(
        "{}: {} is not delivered yet ({}); trying again in {} s",
        notifier,
        notification,
        reply.reason(),
        Text.number(wait.toMillis() / 1000.0));
    return wait;
  }

  private Mono<Void> settle(AlertEvent event, Standing heard, @Nullable Refusal refused) {
    return settle(
        event,
        new Receipt(event.subject(), heard, refused, journal.receipt(event.subject()).ticket()));
  }

  // The log is kept for ever, so here and below an attempt that changes nothing writes nothing.
  private Mono<Void> settle(AlertEvent event, Receipt receipt) {
    if (receipt.refused() == null) {
      retries.remove(event.subject());
    }
    return event.isBefore(journal.place())
            && journal.outage() == null
            && receipt.equals(journal.receipt(event.subject()))
        ? Mono.empty()
        : journal.write(event.after(journal.place()), null, List.of(receipt));
  }

  private Mono<Void> noteOutage(@Nullable String reason) {
    Failure outage = reason == null ? null : continued(journal.outage(), reason);
    return Objects.equals(outage, journal.outage())
        ? Mono.empty()
        : journal.write(journal.place(), outage, List.of());
  }

  private Failure continued(@Nullable Failure earlier, String reason) {
    return new Failure(earlier == null ? now() : earlier.since(), reason);
  }

  // It stops at the first that is refused again, so that many kept messages hold up no new one.
  private Mono<Void> retryRefused() {
    Instant now = now();
    return Flux.fromIterable(
            journal.receipts().stream()
                .filter(one -> one.refused() != null && !retryOf(one.subject()).due().isAfter(now))
                .sorted(Comparator.comparing(one -> retryOf(one.subject()).due()))
                .toList())
        .concatMap(
            receipt -> ask(() -> eventOf(receipt)).flatMap(Mono::justOrEmpty).flatMap(this::tell),
            0)
        .takeUntil(reply -> !reply.delivered())
        .then();
  }

  private Retry retryOf(String subject) {
    return retries.getOrDefault(subject, Retry.AT_ONCE);
  }

  private Optional<AlertEvent> eventOf(Receipt receipt) {
    return Optional.ofNullable(receipt.refused())
        .flatMap(kept -> log.lastBefore(receipt.subject(), kept.position() + 1));
  }

  /** For a receiver that forgets. A repeat that fails is left to the next round. */
  private Mono<Void> repeat() {
    Duration interval = notifier.channel.repeatInterval().orElse(null);
    if (interval == null) {
      // An outage that an earlier owner left is over when nothing waits for the receiver.
      return noteOutage(null);
    }
    if (now().isBefore(nextRepeat)) {
      return Mono.empty();
    }
    nextRepeat = now().plus(interval);
    return open()
        .filter(event -> event.standing() != Standing.WAIVED)
        .concatMap(
            event -> ask(() -> reminder(event)).flatMap(Mono::justOrEmpty).flatMap(this::attempt),
            0)
        .doOnNext(notifier::count)
        .takeUntil(Attempt::holdsUpAll)
        .filter(reply -> !reply.delivered())
        .map(reply -> Optional.of(reply.reason()))
        .last(Optional.empty())
        .flatMap(
            failure -> {
              failure.ifPresent(
                  reason -> LOG.warn("{}: what is open was not repeated ({})", notifier, reason));
              return noteOutage(failure.orElse(null));
            });
  }

  private Optional<Post> reminder(AlertEvent event) {
    return journal.receipt(event.subject()).heard() == Standing.OVER
        ? Optional.empty()
        : audience.notification(event, Standing.OVER).flatMap(notifier.channel::render);
  }

  private Instant now() {
    return notifier.context.clock().instant();
  }

  private static <T> Mono<T> ask(Callable<T> question) {
    return Mono.fromCallable(question).subscribeOn(Schedulers.boundedElastic());
  }
}
