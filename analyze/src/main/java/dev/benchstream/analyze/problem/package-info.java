/**
 * Gathers losses into problems, says what a problem points to, and decides when people are told.
 * All of it is pure: the server and the backtest give it their losses.
 */
package dev.benchstream.analyze.problem;
