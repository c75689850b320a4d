/** Publishes histories beside a search's runs. */
@NullMarked
package dev.benchstream.publish.internal;

import org.jspecify.annotations.NullMarked;
