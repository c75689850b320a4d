/** The one layout that benchstream writes itself: a row of an imported history. */
@NullMarked
package dev.benchstream.ingest.format.internal;

import org.jspecify.annotations.NullMarked;
