/**
 * The {@code policy} section of the settings: which labels make a series, which figures are judged,
 * and the limits, budgets and smallest effects that apply to each.
 */
package dev.benchstream.analyze.policy;
