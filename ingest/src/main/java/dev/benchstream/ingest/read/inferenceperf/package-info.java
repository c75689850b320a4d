/**
 * inference-perf's lifecycle reports, and the {@code config.yaml} beside them that says what the
 * work was.
 */
package dev.benchstream.ingest.read.inferenceperf;
