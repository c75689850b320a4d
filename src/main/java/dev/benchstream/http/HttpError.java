package dev.benchstream.http;

import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;

/** A refusal with its status. Any other {@link UserError} from a route is a 400. */
public final class HttpError extends UserError {
  private static final long serialVersionUID = 1;

  private final int status;

  public HttpError(int status, String message) {
    super(message);
    this.status = status;
  }

  public static HttpError notFound(String kind, String id) {
    return new HttpError(404, "there is no " + kind + " " + Text.quote(id));
  }

  public int status() {
    return status;
  }
}
