package dev.benchstream.pipeline;

import dev.benchstream.kafka.Batch;
import java.util.List;
import java.util.Map;

/**
 * What a step made of a batch.
 *
 * @param offsets to be committed once the records are acknowledged
 */
record Output(Batch batch, List<Outgoing> records, Map<Integer, Long> offsets) {}
