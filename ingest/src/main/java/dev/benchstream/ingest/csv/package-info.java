/**
 * CSV as tools and spreadsheets save it: delimiters, title rows and the ways of writing a number.
 * It knows nothing of what the columns mean.
 */
package dev.benchstream.ingest.csv;
