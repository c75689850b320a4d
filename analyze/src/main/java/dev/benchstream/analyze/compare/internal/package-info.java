/** The parts of a comparison that other modules supply or show. */
package dev.benchstream.analyze.compare.internal;
