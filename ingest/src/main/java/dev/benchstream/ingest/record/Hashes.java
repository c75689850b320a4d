package dev.benchstream.ingest.record;

import java.nio.charset.StandardCharsets;

/** 64-bit ids of requests and prompts. They are stored, so the derivation must never change. */
final class Hashes {
  private static final long FNV_OFFSET = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  private Hashes() {}

  static long of(String text) {
    long hash = FNV_OFFSET;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * FNV_PRIME;
    }
    return of(hash);
  }

  static long of(byte[] bytes, int from, int to) {
    return of(new String(bytes, from, to - from, StandardCharsets.ISO_8859_1).strip());
  }

  /** SplitMix64's step, which is one to one. */
  static long of(long number) {
    long mixed = number + 0x9e3779b97f4a7c15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }
}
