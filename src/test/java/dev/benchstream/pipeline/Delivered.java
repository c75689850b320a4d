package dev.benchstream.pipeline;

import dev.benchstream.schemas.avro.Topic;
import java.util.List;

/** Lets tests in other packages know which topics the channels are told of. */
public final class Delivered {
  public static final List<Topic> TOPICS = DeliverStep.TOPICS;

  private Delivered() {}
}
