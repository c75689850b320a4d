/**
 * Takes a sweep's runs in benchmark order, build by build, and says what differs from what is
 * published. It is pure. {@code Judge} is the way in, and {@code SweepTimeline} has the steps.
 */
package dev.benchstream.analyze.judge;
