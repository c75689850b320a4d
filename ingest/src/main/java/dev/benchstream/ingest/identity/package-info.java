/**
 * What is said about a run, and by whom: flags, folders, files and defaults each offer values, and
 * the strongest source wins. A table sorts each tool's settings into identity, context and ignored.
 */
package dev.benchstream.ingest.identity;
