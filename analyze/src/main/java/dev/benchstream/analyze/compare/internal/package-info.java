/** The parts of a comparison's report that other modules show. */
package dev.benchstream.analyze.compare.internal;
