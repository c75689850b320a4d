/** Goodput, and a sweep as CSV: the parts of capacity that the command and the route share. */
package dev.benchstream.analyze.capacity.internal;
