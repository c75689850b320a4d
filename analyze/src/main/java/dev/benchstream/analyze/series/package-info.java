/**
 * Which runs measure the same work: the identity, id and name of a series, and its neighbours. Ids
 * are stored, so their derivation never changes.
 */
package dev.benchstream.analyze.series;
