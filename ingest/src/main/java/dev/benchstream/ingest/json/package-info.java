/**
 * JSON as benchmark tools write it, read as a stream through an allow-list, so that prompts and
 * secrets are never held. Errors name a place and quote nothing.
 */
package dev.benchstream.ingest.json;
