/**
 * Reads the records of the raw topic, whoever wrote them, into run events and rejections. It keeps
 * no state between records, so they can be read side by side.
 */
package dev.benchstream.ingest.normalize;
