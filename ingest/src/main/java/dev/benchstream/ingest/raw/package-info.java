/**
 * Writes the records of the raw topic: a run's start, its lines and its finish. Every way of
 * publishing comes through here, so a run gets the same ids whichever is used.
 */
package dev.benchstream.ingest.raw;
