/**
 * JSON as benchmark tools write it, with bare NaN and Infinity. A place in a document knows its
 * path, so errors can name it and quote nothing.
 */
package dev.benchstream.ingest.json;
