/**
 * The server's side of jobs: it works out from the catalog which are wanted and which are over, and
 * hands their runs to workers. The rules are in {@code analyze.job}.
 */
package dev.benchstream.job;
