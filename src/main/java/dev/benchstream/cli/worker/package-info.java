/**
 * The {@code worker} command, which takes its tasks from a server, and runs the user's script as
 * {@code bisect} does.
 */
package dev.benchstream.cli.worker;
