/** The answer of a comparison or a gate in the forms that both the commands and the API give. */
@NullMarked
package dev.benchstream.report.internal;

import org.jspecify.annotations.NullMarked;
