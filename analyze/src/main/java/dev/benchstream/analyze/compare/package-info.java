/**
 * Holds one set of runs against another, with a t-test for each workload. Its report is also the
 * answer of the gate.
 */
package dev.benchstream.analyze.compare;
