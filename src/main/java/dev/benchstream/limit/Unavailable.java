package dev.benchstream.limit;

import dev.benchstream.schemas.text.UserError;

/** The server cannot answer at present, through no fault of the call. Over HTTP it is a 503. */
public class Unavailable extends UserError {
  private static final long serialVersionUID = 1;

  public Unavailable(String message) {
    super(message);
  }
}
