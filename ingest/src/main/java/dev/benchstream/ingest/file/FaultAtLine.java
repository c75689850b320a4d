package dev.benchstream.ingest.file;

import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;

/** A place at which a table or a history cannot be read. The message is the cause alone. */
public final class FaultAtLine extends UserError {
  private static final long serialVersionUID = 1;
  private final long line;

  public FaultAtLine(long line, String reason) {
    super(reason);
    this.line = line;
  }

  public Rejection in(String file) {
    return new Rejection(file, line, Faults.describe(this));
  }
}
