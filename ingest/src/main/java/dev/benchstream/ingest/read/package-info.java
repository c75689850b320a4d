/**
 * Recognises a result document and reads it. Each tool's reader has a folder below, and a line in
 * {@code Formats}.
 */
package dev.benchstream.ingest.read;
