/**
 * The questions that are asked of each series' build, in their order: soundness, errors, the same
 * work, limits and speed. {@code Watches} holds that order.
 */
package dev.benchstream.analyze.watch;
