/**
 * The {@code bisect} command: it runs the benchmark at each commit that the search asks for, and
 * keeps the runs so that it can go on later.
 */
package dev.benchstream.cli.bisect;
