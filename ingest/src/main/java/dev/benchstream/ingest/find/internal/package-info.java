/** What is known of a benchmark that failed before it wrote its settings. It is no API. */
package dev.benchstream.ingest.find.internal;
