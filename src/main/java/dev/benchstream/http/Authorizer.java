package dev.benchstream.http;

import dev.benchstream.access.Grant;
import dev.benchstream.access.Tokens;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides who a request is from, and whether it may have a route. */
final class Authorizer {
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile(
          "(localhost|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)])(:\\d{1,5})?",
          Pattern.CASE_INSENSITIVE);
  private static final String BEARER = "Bearer ";

  private final Tokens tokens;

  Authorizer(Tokens tokens) {
    this.tokens = tokens;
  }

  Grant admit(HttpHeaders headers, Grant.Need need) {
    if (tokens.isEmpty()) {
      refuseOtherSites(headers, need);
      return Grant.EVERYTHING;
    }
    String authorization = headers.get("Authorization", "");
    Optional<Grant> grant =
        authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
            ? tokens.grantOf(authorization.substring(BEARER.length()).strip())
            : Optional.empty();
    if (grant.isEmpty() && need != Grant.Need.NOTHING) {
      throw new HttpError(
          401,
          authorization.isEmpty()
              ? "this server needs a token, sent as `Authorization: Bearer`"
              : "the token is not known here");
    }
    if (grant.isPresent() && !grant.get().meets(need)) {
      throw new HttpError(403, "the token lacks the scope " + need.word());
    }
    return grant.orElse(Grant.NOTHING);
  }

  // Without tokens, being on this machine is the only credential, and the user's browser has it.
  private static void refuseOtherSites(HttpHeaders headers, Grant.Need need) {
    String host = headers.get("Host", "");
    if (!LOOPBACK_HOST.matcher(host).matches()) {
      throw new HttpError(
          403, "without tokens this server answers only to localhost; see --tokens");
    }
    String origin = headers.get("Origin");
    boolean ownOrigin =
        origin == null
            || origin.equalsIgnoreCase("http://" + host)
            || origin.equalsIgnoreCase("https://" + host);
    // A link from elsewhere may open the dashboard, which needs nothing; it may not call the API.
    boolean ownSite =
        need == Grant.Need.NOTHING
            || Set.of("same-origin", "none").contains(headers.get("Sec-Fetch-Site", "none"));
    if (!ownOrigin || !ownSite) {
      throw new HttpError(403, "requests from other web pages are refused");
    }
  }
}
