/**
 * The runner's side of jobs: it runs the user's own script in a work tree of a commit, for a search
 * by hand or for the tasks that it claims from a server.
 */
package dev.benchstream.worker;
