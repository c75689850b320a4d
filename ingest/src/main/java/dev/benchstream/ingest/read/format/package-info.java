/**
 * What a tool's reader must do: recognise its documents, name what may leave the runner, and give a
 * run's settings and summary with aiperf's names, in milliseconds.
 */
package dev.benchstream.ingest.read.format;
