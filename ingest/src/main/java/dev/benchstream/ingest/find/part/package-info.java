/**
 * Reads the parts of runs out of files, and puts together those of one run: records with their
 * summary, and copies with their original.
 */
package dev.benchstream.ingest.find.part;
