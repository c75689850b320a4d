/**
 * The table that sorts each tool's settings into identity, context and ignored, which both the
 * formats and the search for side files read. It is no API.
 */
package dev.benchstream.ingest.internal;
