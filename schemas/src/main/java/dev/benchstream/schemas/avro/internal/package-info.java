/** Avro that load generators write, as opposed to the values of benchstream's own topics. */
@NullMarked
package dev.benchstream.schemas.avro.internal;

import org.jspecify.annotations.NullMarked;
