/**
 * Finds every run below some paths: decides by content what each file is, puts the files of one run
 * together, and adds what the folders around it say.
 */
package dev.benchstream.ingest.find;
