/** The commands that read result files and compare nothing: {@code check} and {@code capacity}. */
package dev.benchstream.cli.check;
