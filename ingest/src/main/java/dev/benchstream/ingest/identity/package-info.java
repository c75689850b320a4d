/**
 * What is said about a run, and by whom: flags, folders, files and defaults each offer values, and
 * the strongest source wins. Every value keeps its source.
 */
package dev.benchstream.ingest.identity;
