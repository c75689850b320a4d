package dev.benchstream.catalog;

/** Who reads the catalog. Each has connections of its own, so that none can starve another. */
public enum ReaderPool {
  API(4),
  /** For the routes that read many runs. */
  SLOW(2),
  PROBE(1),
  AGGREGATE(1),
  JUDGE(1),
  NOTIFY(1);

  private final int size;

  ReaderPool(int size) {
    this.size = size;
  }

  public int size() {
    return size;
  }
}
