package dev.benchstream.ingest.csv;

import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;

/** A place at which a CSV file cannot be read. The message is the cause alone. */
public final class CsvFault extends UserError {
  private static final long serialVersionUID = 1;
  private final long line;

  public CsvFault(long line, String reason) {
    super(reason);
    this.line = line;
  }

  public Rejection in(String file) {
    return new Rejection(file, line, Faults.describe(this));
  }
}
