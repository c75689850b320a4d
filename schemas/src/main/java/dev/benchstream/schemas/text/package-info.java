/**
 * Text as people read and write it: numbers, durations, times and errors in messages, and JSON,
 * YAML and character sets in files. It builds on the records, which do not depend on it.
 */
package dev.benchstream.schemas.text;
