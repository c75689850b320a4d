/**
 * Whether a run is sound: each rule looks at one run alone, and gives a finding with its numbers
 * and what to do. The code of a finding decides whether the run stays valid.
 */
package dev.benchstream.analyze.soundness;
