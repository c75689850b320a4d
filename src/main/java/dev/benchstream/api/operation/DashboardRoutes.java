package dev.benchstream.api.operation;

import dev.benchstream.access.Grant;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The dashboard's files, from the jar. They hold no data, so they need no token. */
public final class DashboardRoutes {
  private static final String OWN = "/dev/benchstream/dashboard/";
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final Pattern FILE =
      Pattern.compile("(?:[a-z]+/)?[A-Za-z-]+(?:\\.[a-z]+)?\\.(html|js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  private DashboardRoutes() {}

  public static List<Route> routes() {
    return List.of(
        Route.get("/", Grant.Need.NOTHING, call -> file(OWN, "index.html")),
        Route.get("/assets/{file}", Grant.Need.NOTHING, call -> file(OWN, call.path("file"))),
        Route.get(
            "/assets/uplot/{file}", Grant.Need.NOTHING, call -> file(UPLOT, call.path("file"))),
        Route.get(
            "/assets/{folder}/{file}",
            Grant.Need.NOTHING,
            call -> file(OWN, call.path("folder") + "/" + call.path("file"))));
  }

  private static Reply file(String root, String name) {
    Matcher allowed = FILE.matcher(name);
    try (InputStream in =
        allowed.matches() ? DashboardRoutes.class.getResourceAsStream(root + name) : null) {
      if (in == null) {
        throw HttpError.notFound("file", name);
      }
      return Reply.of(TYPES.get(allowed.group(1)) + "; charset=utf-8", in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
