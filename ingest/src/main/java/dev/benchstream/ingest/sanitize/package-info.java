/**
 * The allow-list that every document passes as a stream, before it leaves the runner. Prompts and
 * secrets are skipped unread.
 */
package dev.benchstream.ingest.sanitize;
