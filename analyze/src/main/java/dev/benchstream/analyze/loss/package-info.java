/**
 * Joins what the watches find into a series' losses and incidents, and matches them with the stored
 * ones, so that ids survive judging again.
 */
package dev.benchstream.analyze.loss;
