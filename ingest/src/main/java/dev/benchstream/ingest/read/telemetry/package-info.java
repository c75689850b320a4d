/**
 * Boils the GPU telemetry and server metrics that the tools export down to a few figures, on the
 * runner. No address, path or label of theirs is kept.
 */
package dev.benchstream.ingest.read.telemetry;
