/**
 * Which reruns and searches are wanted, which worker gets which, and whether a loss waits for its
 * rerun. All of it is pure: the server and the simulation give it what they know.
 */
package dev.benchstream.analyze.job;
