package dev.benchstream.analyze.capacity;

import dev.benchstream.analyze.policy.Slo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of a sweep.
 *
 * @param by a label, such as {@code commit}, whose values get curves of their own
 */
public record Question(List<Slo> slos, Divisor divisor, @Nullable String by) {}
