/**
 * What the judge says of one run and of one series: the ruling, each figure against its baseline,
 * and the levels that the series has now.
 */
package dev.benchstream.schemas.verdict;
