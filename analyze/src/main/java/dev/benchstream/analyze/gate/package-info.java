/**
 * Judges a proposed change against the present level of the branch that it would join. It asks the
 * same judge as the server does, and stores nothing.
 */
package dev.benchstream.analyze.gate;
