/**
 * The JSON and CSV summaries and the settings of aiperf, in all its versions. genai-perf, from
 * which it descends, writes the same layouts.
 */
package dev.benchstream.ingest.read.aiperf;
