/**
 * The server's work as Reactor chains, all of which are in {@link
 * dev.benchstream.pipeline.Pipeline}. A step turns input into records to send; a chain reads, calls
 * a step, sends and commits.
 */
package dev.benchstream.pipeline;
