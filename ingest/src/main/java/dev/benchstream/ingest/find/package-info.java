/**
 * The search as callers see it: paths go in and runs come out, each with what its folders, side
 * files and neighbours say about it.
 */
package dev.benchstream.ingest.find;
