/**
 * The commands that send runs, {@code publish} and {@code run}, and the labels that they take from
 * a CI job.
 */
package dev.benchstream.cli.publish;
