/** The entry point, and the list of commands by job. Each job has a folder below. */
package dev.benchstream.cli;
