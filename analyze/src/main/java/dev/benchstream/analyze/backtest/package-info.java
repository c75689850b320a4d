/**
 * What the server would have said about a history, had it seen each run as it came. It drives the
 * same judge, with no broker.
 */
package dev.benchstream.analyze.backtest;
