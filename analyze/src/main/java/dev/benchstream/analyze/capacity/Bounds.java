package dev.benchstream.analyze.capacity;

import dev.benchstream.schemas.text.Text;

/** What a number is known to lie between. The two are equal when it is known exactly. */
public record Bounds(double low, double high) {
  public Bounds times(double factor) {
    return new Bounds(low * factor, high * factor);
  }

  @Override
  public String toString() {
    String least = Text.number(low);
    String most = Text.number(high);
    return least.equals(most) ? least : least + " to " + most;
  }
}
