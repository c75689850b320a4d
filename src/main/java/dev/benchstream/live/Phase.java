package dev.benchstream.live;

/** How much more is to be expected of a folder's files. */
enum Phase {
  /** They have only just changed. */
  CHANGING,
  /** A run that has its summary is over. */
  SETTLED,
  /** Nothing more will come. */
  OVER
}
