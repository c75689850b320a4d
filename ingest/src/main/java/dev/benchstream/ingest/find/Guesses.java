package dev.benchstream.ingest.find;

import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.schemas.run.Source;

/** Marks settings as guessed, so that they can be dropped when the real ones turn up. */
public final class Guesses {
  private static final String GUESSED = "guessed from ";

  private Guesses() {}

  public static Source from(String place) {
    return new Source(Source.Kind.TOOL_DEFAULT, GUESSED + place);
  }

  /** Settings that name the data set are complete, so no guess may fill their gaps. */
  public static RunContext refine(RunContext known, Settings more) {
    boolean complete = more.get(Field.DATASET).isPresent();
    Settings all =
        known
            .settings()
            .filtered((name, said) -> !complete || !said.source().place().startsWith(GUESSED));
    return new RunContext(known.cluster(), all.offerAll(more), known.directory(), known.backfill());
  }
}
