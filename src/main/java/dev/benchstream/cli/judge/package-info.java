/** The commands that answer with a verdict: {@code compare}, {@code gate} and {@code backtest}. */
package dev.benchstream.cli.judge;
