/**
 * The catalogue of what can be measured, under aiperf's names, and the statistics of one metric. A
 * figure names one number of a run.
 */
package dev.benchstream.schemas.metric;
