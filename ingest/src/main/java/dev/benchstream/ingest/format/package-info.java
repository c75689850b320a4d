/**
 * One class for each layout of result documents. Each names what may leave the runner, and turns
 * that into a run's settings and summary, with aiperf's names and in milliseconds.
 */
package dev.benchstream.ingest.format;
