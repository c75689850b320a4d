package dev.benchstream.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Encodings;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The server's tokens, one a line: {@code NAME SECRET SCOPES}. Only their hashes are kept. */
public final class Tokens {
  public static final Tokens NONE = new Tokens(List.of());
  public static final String VARIABLE = "BENCHSTREAM_TOKENS";

  private static final int SHORTEST_SECRET = 16;

  private record Token(String hash, Grant grant) {}

  private final List<Token> tokens;

  private Tokens(List<Token> tokens) {
    this.tokens = tokens;
  }

  /** From the file if one is named, else from the environment, else none. */
  public static Tokens load(@Nullable Path file, Map<String, String> environment) {
    if (file == null) {
      String text = environment.get(VARIABLE);
      return text == null ? NONE : parse(VARIABLE, text);
    }
    try {
      return parse(file.toString(), Encodings.decode(Files.readAllBytes(file)));
    } catch (IOException e) {
      throw new UserError(file + ": " + Faults.describe(e), e);
    }
  }

  /** A fault names its line and quotes none of it: any word there could be the secret. */
  public static Tokens parse(String source, String text) {
    List<Token> tokens = new ArrayList<>();
    List<String> lines = text.lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).isEmpty() || lines.get(i).startsWith("#")) {
        continue;
      }
      String place = source + ":" + (i + 1) + ": ";
      Token token = token(place, lines.get(i).split("\\s+", 3));
      if (tokens.stream().anyMatch(other -> other.hash().equals(token.hash()))) {
        throw new UserError(place + "an earlier line has the same secret");
      }
      tokens.add(token);
    }
    // Otherwise a secret that failed to mount would leave the server open.
    if (tokens.isEmpty()) {
      throw new UserError(source + " holds no token; each line is NAME SECRET SCOPES");
    }
    return new Tokens(tokens);
  }

  private static Token token(String place, String[] words) {
    if (words.length < 3) {
      throw new UserError(place + "expected NAME SECRET SCOPES");
    }
    if (words[1].length() < SHORTEST_SECRET || !words[1].matches("\\p{Graph}+")) {
      throw new UserError(
          place + "a secret needs at least " + SHORTEST_SECRET + " ASCII characters");
    }
    List<String> scopes = List.of(words[2].split("[,\\s]+"));
    if (!scopes.stream()
        .allMatch(scope -> scope.matches("read|decide|backup|(publish|work):.{1,128}"))) {
      throw new UserError(
          place + "a scope is read, decide, backup, publish:CLUSTER or work:CLUSTER");
    }
    // A worker publishes its reruns.
    return new Token(
        hash(words[1]),
        new Grant(
            words[0],
            scopes.contains("read"),
            scopes.contains("decide"),
            scopes.contains("backup"),
            clusters(scopes, "(publish|work):.*"),
            clusters(scopes, "work:.*")));
  }

  private static List<String> clusters(List<String> scopes, String kinds) {
    return scopes.stream()
        .filter(scope -> scope.matches(kinds))
        .map(scope -> scope.substring(scope.indexOf(':') + 1))
        .toList();
  }

  public boolean isEmpty() {
    return tokens.isEmpty();
  }

  /** Takes the same time whichever token matches, and however much of one. */
  public Optional<Grant> grantOf(String secret) {
    byte[] offered = hash(secret).getBytes(UTF_8);
    Grant found = null;
    for (Token token : tokens) {
      if (MessageDigest.isEqual(offered, token.hash().getBytes(UTF_8))) {
        found = token.grant();
      }
    }
    return Optional.ofNullable(found);
  }

  private static String hash(String secret) {
    return HexFormat.of().formatHex(Ids.sha256().digest(secret.getBytes(UTF_8)));
  }
}
