/**
 * Finds the commit that brought a loss, from noisy runs. Each step is a pure function of the trials
 * so far, and knows commits only by position: 0 is the good end.
 */
package dev.benchstream.analyze.bisect;
