package dev.benchstream.ingest.read.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the strings that come before every result or crash. Each is ten bytes long, so it holds one
 * of the four-byte words that start at every seventh byte, and only those need be looked at.
 */
final class Markers {
  private static final int LENGTH = 10;
  private static final int STRIDE = LENGTH - Integer.BYTES + 1;
  private static final int HASH_BITS = 14;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final List<byte[]> ALL =
      Stream.of(
              "==========", Arguments.SIGN, "Traffic re", Launch.TRACEBACK, ConsoleLog.TRTLLM_START)
          .map(sign -> sign.substring(0, LENGTH).getBytes(UTF_8))
          .toList();
  private static final boolean[] IN_A_SIGN = new boolean[1 << HASH_BITS];

  static {
    for (byte[] sign : ALL) {
      for (int offset = 0; offset < STRIDE; offset++) {
        IN_A_SIGN[hash(sign, offset)] = true;
      }
    }
  }

  private Markers() {}

  /** Where the first sign within the range starts; {@code to} if there is none. */
  static int next(byte[] bytes, int from, int to) {
    for (int at = from; at <= to - Integer.BYTES; at += STRIDE) {
      if (IN_A_SIGN[hash(bytes, at)]) {
        for (int start = Math.max(from, at - STRIDE + 1);
            start <= Math.min(at, to - LENGTH);
            start++) {
          if (isSign(bytes, start)) {
            return start;
          }
        }
      }
    }
    return to;
  }

  private static boolean isSign(byte[] bytes, int start) {
    for (byte[] sign : ALL) {
      if (bytes[start] == sign[0] && Arrays.equals(bytes, start, start + LENGTH, sign, 0, LENGTH)) {
        return true;
      }
    }
    return false;
  }

  private static int hash(byte[] bytes, int at) {
    return ((int) WORDS.get(bytes, at) * 0x9E3779B1) >>> (Integer.SIZE - HASH_BITS);
  }
}
