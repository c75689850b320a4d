/**
 * Console logs: finds result blocks and the settings printed before them, and turns each into the
 * JSON that its tool would have saved. The formats then filter and read that JSON as any other.
 */
package dev.benchstream.ingest.read.console;
