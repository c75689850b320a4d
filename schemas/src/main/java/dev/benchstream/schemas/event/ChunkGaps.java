package dev.benchstream.schemas.event;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The milliseconds between a reply's chunks. Single precision: there are millions in a run. */
public final class ChunkGaps {
  public static final ChunkGaps NONE = new ChunkGaps(new float[0]);

  private final float[] millis;

  /** Takes the array over, without a copy. */
  public ChunkGaps(float[] millis) {
    this.millis = millis;
  }

  /** The array itself, for reading only. */
  public float[] millis() {
    return millis;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ChunkGaps gaps && Arrays.equals(millis, gaps.millis);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(millis);
  }

  @Override
  public String toString() {
    return Arrays.toString(millis);
  }
}
