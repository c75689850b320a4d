/**
 * Walks folders and archives, undoes compression, and tells from a name and first bytes what a file
 * may be. It reads no result, and notes what it could not open.
 */
package dev.benchstream.ingest.file;
