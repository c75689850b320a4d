package dev.benchstream.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that prices a GPU hour. */
public final class PriceOption {
  @Option(
      names = "--gpu-hour-cost",
      paramLabel = "N",
      description =
          "The price of one GPU for an hour, in place of the policy's. Gives the cost per million output tokens.")
  private @Nullable String price;

  /** As it was typed, for {@link Policy#pricedAt}. */
  public @Nullable String given() {
    return price;
  }
}
