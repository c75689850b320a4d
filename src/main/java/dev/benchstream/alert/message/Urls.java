package dev.benchstream.alert.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.schemas.text.UserError;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;

/** Checks and extends URLs without ever quoting one. */
public final class Urls {
  private static final int MAX_PORT = 65_535;

  private Urls() {}

  public static URI parse(String text, String what) {
    String complaint = what + " must be an http:// or https:// URL with a valid host name";
    try {
      URI url = new URI(text.strip());
      boolean web =
          "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
      if (!web || url.getHost() == null || url.getPort() > MAX_PORT) {
        throw new UserError(complaint);
      }
      return url;
    } catch (URISyntaxException e) {
      throw new UserError(complaint);
    }
  }

  /** The URL with {@code path} after its own path, unless it already ends that way. */
  public static URI endingIn(URI url, String path) {
    String own = url.getRawPath().replaceFirst("/+$", "");
    String query = url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
    return URI.create(
        url.getScheme()
            + "://"
            + url.getRawAuthority()
            + (own.endsWith(path) ? own : own + path)
            + query);
  }

  static URI ofIncident(URI dashboard, String id) {
    return ofPage(dashboard, "incidents/" + URLEncoder.encode(id, UTF_8));
  }

  static URI ofPage(URI dashboard, String page) {
    return URI.create(endingIn(dashboard, "/") + "#/" + page);
  }
}
