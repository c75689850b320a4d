/** The figures that a policy declares beyond the catalogue, and what that makes of a run. */
@NullMarked
package dev.benchstream.analyze.policy.internal;

import org.jspecify.annotations.NullMarked;
