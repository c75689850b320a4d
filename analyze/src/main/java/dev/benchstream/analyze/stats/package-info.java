/**
 * What a run's requests add up to: distributions for the whole run, and figures for spans of its
 * time. Requests may come in any order, and the order changes no result.
 */
package dev.benchstream.analyze.stats;
