/**
 * The runs and decisions that judging reads, as of one moment. The server answers from its catalog;
 * the gate and the backtest from memory.
 */
package dev.benchstream.analyze.history;
