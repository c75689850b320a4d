/**
 * perf_analyzer's raw export, which is the only per-request data that genai-perf has. Its summaries
 * are read with aiperf's.
 */
package dev.benchstream.ingest.read.genaiperf;
