/**
 * What came with a loss: the telemetry that moved, and the requests that got slower. It is worked
 * out from runs when it is asked for, and has no part in any verdict.
 */
package dev.benchstream.analyze.clue;
