package dev.benchstream.alert;

import dev.benchstream.schemas.problem.Delivery;
import dev.benchstream.schemas.problem.Delivery.Failure;
import dev.benchstream.schemas.problem.Delivery.Place;
import dev.benchstream.schemas.problem.Delivery.Receipt;
import dev.benchstream.schemas.problem.Delivery.Standing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A channel's place and receipts, as its owner holds them and writes them to the log. */
public final class DeliveryJournal {
  private final String channel;
  private final Function<Delivery, Mono<Void>> store;
  private final Map<String, Receipt> receipts = new HashMap<>();
  private Place place;
  private @Nullable Failure outage;

  /**
   * Goes on from a channel's state, which has all its receipts.
   *
   * @param store completes once a step is safe in the log
   */
  public DeliveryJournal(Delivery state, Function<Delivery, Mono<Void>> store) {
    this.channel = state.channel();
    this.store = store;
    place = state.place();
    apply(state);
  }

  public Place place() {
    return place;
  }

  /** Needs no record: whoever reads these events again will find nothing to send either. */
  void skipTo(Place later) {
    place = place.orLater(later);
  }

  @Nullable Failure outage() {
    return outage;
  }

  Receipt receipt(String subject) {
    return receipts.getOrDefault(subject, new Receipt(subject, Standing.OVER, null, null));
  }

  List<Receipt> receipts() {
    return List.copyOf(receipts.values());
  }

  Mono<Void> write(Place reached, @Nullable Failure failure, List<Receipt> changed) {
    Delivery step = new Delivery(channel, reached, failure, changed);
    return store.apply(step).then(Mono.fromRunnable(() -> apply(step)));
  }

  private void apply(Delivery step) {
    place = place.orLater(step.place());
    outage = step.outage();
    step.receipts()
        .forEach(one -> receipts.compute(one.subject(), (id, old) -> one.blank() ? null : one));
  }
}
