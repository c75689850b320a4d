package dev.benchstream.api.operation;

import dev.benchstream.alert.channel.ChannelSettings;
import dev.benchstream.alert.channel.ChannelType;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.schemas.problem.Delivery;
import dev.benchstream.schemas.problem.Delivery.Failure;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether an alert channel gets its messages. It comes from the log, so every server says the same.
 *
 * @param refused the messages that its receiver objected to, and that are kept
 */
record ChannelHealth(
    String name,
    ChannelType type,
    boolean failing,
    @Nullable Instant since,
    @Nullable String reason,
    int refused) {

  static List<ChannelHealth> of(List<ChannelSettings> channels, Snapshot catalog) {
    return channels.stream().map(channel -> of(channel, catalog)).toList();
  }

  private static ChannelHealth of(ChannelSettings channel, Snapshot catalog) {
    Optional<Delivery> state = catalog.deliveries().stateOf(channel.name());
    List<Failure> refusals =
        state.stream()
            .flatMap(last -> last.receipts().stream())
            .flatMap(receipt -> Stream.ofNullable(receipt.refused()))
            .map(Delivery.Refusal::failure)
            .toList();
    Optional<Failure> failure =
        state
            .map(Delivery::outage)
            .or(() -> refusals.stream().min(Comparator.comparing(Failure::since)));
    return new ChannelHealth(
        channel.name(),
        channel.type(),
        failure.isPresent(),
        failure.map(Failure::since).orElse(null),
        failure.map(Failure::reason).orElse(null),
        refusals.size());
  }
}
