/**
 * Which runs measure the same work: the identity, id and name of a series, the sweep that it is in,
 * and the builds that ran it. Ids are stored, so their derivation never changes.
 */
package dev.benchstream.analyze.series;
