/**
 * guidellm's reports, which hold one benchmark for each load level, with their settings and
 * requests.
 */
package dev.benchstream.ingest.read.guidellm;
