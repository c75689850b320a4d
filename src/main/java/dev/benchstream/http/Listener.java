package dev.benchstream.http;

import dev.benchstream.access.Tokens;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where and for whom the HTTP server listens.
 *
 * @param port 0 for any free one
 * @param tls null for plain HTTP
 */
public record Listener(InetAddress address, int port, Tokens tokens, @Nullable SslContext tls) {
  /** Checks everything that can be checked before the broker starts. */
  public static Listener of(
      String host, int port, Tokens tokens, @Nullable Path certificate, @Nullable Path key) {
    InetAddress address;
    try {
      address = InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new UserError("--bind " + Text.quote(host) + " is not an address of this machine", e);
    }
    if (!address.isLoopbackAddress() && tokens.isEmpty()) {
      throw new UserError(
          "refusing to listen on "
              + host
              + " without tokens; give --tokens FILE or set "
              + Tokens.VARIABLE);
    }
    return new Listener(address, port, tokens, tls(certificate, key));
  }

  private static @Nullable SslContext tls(@Nullable Path certificate, @Nullable Path key) {
    if (certificate == null && key == null) {
      return null;
    }
    if (certificate == null || key == null) {
      throw new UserError("--tls-cert and --tls-key go together");
    }
    try {
      return SslContextBuilder.forServer(certificate.toFile(), key.toFile()).build();
    } catch (IOException | IllegalArgumentException e) {
      throw new UserError(
          "cannot use "
              + certificate
              + " and "
              + key
              + " for TLS ("
              + Faults.describe(e)
              + "); they must be a PEM certificate chain and an unencrypted PKCS#8 key",
          e);
    }
  }

  /** Fails at once if the port is taken. */
  public void checkFree() {
    try {
      new ServerSocket(port, 1, address).close();
    } catch (IOException | IllegalArgumentException e) {
      throw busy(e);
    }
  }

  UserError busy(Exception cause) {
    return new UserError(
        "cannot listen on "
            + address.getHostAddress()
            + ":"
            + port
            + " ("
            + Faults.describe(cause)
            + "); choose another with --port",
        cause);
  }

  URI url(int boundPort) {
    String host = address.isAnyLocalAddress() ? "localhost" : address.getHostAddress();
    return URI.create(
        (tls == null ? "http://" : "https://")
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + boundPort);
  }
}
