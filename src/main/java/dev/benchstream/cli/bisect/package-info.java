/**
 * The commands that run the user's script at commits: {@code bisect}, which searches by itself, and
 * {@code worker}, which takes its tasks from a server.
 */
package dev.benchstream.cli.bisect;
