package dev.benchstream.analyze.owner;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.UserError;
import java.util.List;

/**
 * The labels that describe a series without being part of its identity. A series has the value of
 * its latest run that gives one, so a rerun without them changes nothing. Pull requests do not
 * count.
 */
public final class SeriesLabels {
  public static final String TEAM = "team";
  public static final String TEST = "test";
  public static final List<String> ALL = List.of(TEAM, TEST);

  private SeriesLabels() {}

  /** Refuses a selector that could never match, because it names a label of single runs. */
  public static void checkSelector(String what, Selector selector, Policy policy) {
    for (String field : selector.terms().keySet()) {
      if (!policy.isSeriesField(field) && !field.equals(TEST)) {
        throw new UserError(
            what
                + ": no series has the field "
                + field
                + "; name a field such as cluster, model, gpu or test, or add it to the policy's identity_labels");
      }
    }
  }
}
