package dev.benchstream.analyze.node;

import dev.benchstream.analyze.detect.Robust;
import java.util.ArrayList;
import java.util.List;

/** A job, while offsets are being fitted. */
final class Measure {
  final NodeJob job;
  private final List<Neighbour> before = new ArrayList<>();
  private final List<Neighbour> after = new ArrayList<>();

  /** How much slower it was than its sweep on the pool's average node; NaN if unknown. */
  double loss = Double.NaN;

  /** The part of that which the other nodes had too, on a day when most were slow. */
  double slowNight;

  double usual;
  double offset;
  boolean moved;

  /** This job was slower than another by {@code loss}. */
  private record Neighbour(Measure other, double loss) {}

  Measure(NodeJob job) {
    this.job = job;
  }

  void follows(Measure earlier, double by) {
    before.add(new Neighbour(earlier, by));
    earlier.after.add(new Neighbour(this, -by));
  }

  /** Whether its sweep has run elsewhere before and since, which tells the node from the code. */
  boolean isSettled() {
    return !before.isEmpty() && !after.isEmpty();
  }

  /** A change of code shows on one side only, so only what both sides say counts. */
  void measure() {
    loss =
        isSettled()
            ? Robust.median(against(before), against(after), usual)
            : against(before.isEmpty() ? after : before);
  }

  private static double against(List<Neighbour> side) {
    double[] losses = new double[side.size()];
    for (int i = 0; i < losses.length; i++) {
      losses[i] = side.get(i).loss + side.get(i).other.offset;
    }
    return Robust.median(losses);
  }
}
