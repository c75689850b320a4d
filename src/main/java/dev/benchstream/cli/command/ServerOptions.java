package dev.benchstream.cli.command;

import dev.benchstream.client.ApiClient;
import dev.benchstream.schemas.text.Encodings;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to reach a server. A token is never a flag, which others could see. */
public final class ServerOptions {
  private static final String URL_VARIABLE = "BENCHSTREAM_SERVER";
  private static final String TOKEN_VARIABLE = "BENCHSTREAM_TOKEN";
  private static final String LOCAL = "http://127.0.0.1:8080";

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "Default: " + URL_VARIABLE + ", else " + LOCAL)
  private @Nullable String url;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the token's secret. Default: " + TOKEN_VARIABLE)
  private @Nullable Path tokenFile;

  @Option(
      names = "--ca-file",
      paramLabel = "FILE",
      description = "PEM certificates to trust for HTTPS, in place of Java's.")
  private @Nullable Path authorities;

  /** Whether a server was named, by flag or in the environment. */
  public boolean isGiven(Terminal terminal) {
    return url != null || terminal.environment().containsKey(URL_VARIABLE);
  }

  public boolean isFlagGiven() {
    return url != null;
  }

  public ApiClient client(Terminal terminal) {
    return new ApiClient(
        address(url != null ? url : terminal.environment().getOrDefault(URL_VARIABLE, LOCAL)),
        token(terminal),
        trust());
  }

  private static URI address(String text) {
    String form = "the server must be a URL such as " + LOCAL + ", with no password or query in it";
    try {
      URI uri = new URI(text);
      if (uri.getHost() == null
          || !String.valueOf(uri.getScheme()).matches("https?")
          || uri.getUserInfo() != null
          || uri.getQuery() != null
          || uri.getFragment() != null) {
        throw new UserError(form);
      }
      return uri;
    } catch (URISyntaxException e) {
      throw new UserError(form, e);
    }
  }

  private @Nullable String token(Terminal terminal) {
    String token;
    try {
      token =
          (tokenFile != null
                  ? Encodings.decode(Files.readAllBytes(tokenFile))
                  : terminal.environment().getOrDefault(TOKEN_VARIABLE, ""))
              .strip();
    } catch (IOException e) {
      throw new UserError(tokenFile + ": " + Faults.describe(e), e);
    }
    if (!token.matches("\\p{Graph}*")) {
      throw new UserError(
          (tokenFile != null ? tokenFile : TOKEN_VARIABLE) + " must hold the secret alone");
    }
    return token.isEmpty() ? null : token;
  }

  private @Nullable SSLContext trust() {
    if (authorities == null) {
      return null;
    }
    try (InputStream in = Files.newInputStream(authorities)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("authority-" + store.size(), certificate);
      }
      TrustManagerFactory managers =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      managers.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, managers.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new UserError(authorities + ": " + Faults.describe(e), e);
    }
  }
}
