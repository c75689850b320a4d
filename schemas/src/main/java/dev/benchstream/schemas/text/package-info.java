/**
 * Text as people read and write it: numbers, durations, times and errors in messages, and JSON,
 * YAML and character sets in files. Every other package may use it.
 */
package dev.benchstream.schemas.text;
