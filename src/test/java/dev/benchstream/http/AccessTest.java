package dev.benchstream.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.access.Grant;
import dev.benchstream.access.Tokens;
import dev.benchstream.cli.Cli;
import dev.benchstream.deploy.Program;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
  private static final String READER = "reader-secret-0123456789";
  private static final String DECIDER = "decider-secret-0123456789";
  private static final String RUNNER = "runner-secret-0123456789";
  private static final String TOKENS =
      "# name secret scopes\nwall "
          + READER
          + " read\noncall "
          + DECIDER
          + " read, decide\neast "
          + RUNNER
          + " publish:east,publish:lab-*\n";

  @TempDir Path folder;

  private Path tokens() throws IOException {
    return Files.writeString(folder.resolve("tokens"), TOKENS);
  }

  @Test
  void everyRouteAsksForItsScope() throws IOException {
    try (TestServer server = TestServer.start(folder.resolve("data"), "--tokens", tokens())) {
      for (Route route :
          server.routes().stream().filter(route -> route.need() != Grant.Need.NOTHING).toList()) {
        String path = route.path().replaceAll("\\{\\w+}", "x");
        String lacking = route.need() == Grant.Need.READ ? RUNNER : READER;

        assertThat(server.send(route.method(), path, null).statusCode()).as(path).isEqualTo(401);
        assertThat(
                server
                    .send(route.method(), path, null, "Authorization", "Bearer " + READER + "x")
                    .statusCode())
            .as(path)
            .isEqualTo(401);
        assertThat(
                server
                    .send(route.method(), path, null, "Authorization", "Bearer " + lacking)
                    .statusCode())
            .as(path)
            .isEqualTo(403);
      }
      assertThat(server.send("GET", "/readyz", null).statusCode()).isEqualTo(200);
      assertThat(
              server
                  .send("GET", "/api/v1/runs", null, "Authorization", "bearer " + READER)
                  .statusCode())
          .isEqualTo(200);
    }
  }

  @Test
  void aDecisionIsSignedWithItsTokensName() throws IOException {
    try (TestServer server = TestServer.start(folder.resolve("data"), "--tokens", tokens())) {
      server.store(List.of(Histories.day("east", 0, 1).build()));

      Cli decided =
          Cli.runWith(
              Map.of("BENCHSTREAM_TOKEN", DECIDER),
              "exclude",
              "east-0",
              "--reason",
              "r",
              "--author",
              "night shift",
              "--server",
              server.url(),
              "--json");

      assertThat(decided.json().get("author").asText()).isEqualTo("night shift (token oncall)");
      assertThat(server.command("runs").err()).contains("401", "BENCHSTREAM_TOKEN");
    }
  }

  @Test
  void aPublisherIsHeldToItsClusters() {
    Grant runner = Tokens.parse("tokens", TOKENS).grantOf(RUNNER).orElseThrow();

    assertThat(Stream.of("east", "lab-3", "west", "east2").filter(runner::mayPublish))
        .containsExactly("east", "lab-3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "s3cret-s3cret-s3cret read|t:1: expected NAME SECRET SCOPES",
        "a s3cret read|t:1: a secret needs at least 16",
        "a read-read-read-read s3cret|t:1: a scope is",
        "a s3cret-s3cret-s3cret read~b s3cret-s3cret-s3cret decide|t:2: an earlier line",
        "~# none|t holds no token"
      })
  void aBadTokenFileNamesTheLineButNoSecret(String text, String message) {
    assertThatThrownBy(() -> Tokens.parse("t", text.replace('~', '\n')))
        .hasMessageStartingWith(message)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void withoutTokensItRefusesToListenBeyondLoopback() {
    assertThatThrownBy(() -> Listener.of("0.0.0.0", 0, Tokens.NONE, null, null))
        .hasMessageContaining("without tokens");
  }

  @Test
  void withoutTokensAnotherSitesPageCannotUseTheApi() throws IOException {
    try (TestServer server = TestServer.start(folder.resolve("data"));
        Socket rebound = new Socket("127.0.0.1", server.url().getPort())) {
      rebound
          .getOutputStream()
          .write(
              "GET /api/v1/runs HTTP/1.1\r\nHost: elsewhere.example\r\nConnection: close\r\n\r\n"
                  .getBytes(UTF_8));
      HttpResponse<String> own =
          server.send(
              "GET",
              "/api/v1/runs",
              null,
              "Origin",
              server.url().toString(),
              "Sec-Fetch-Site",
              "same-origin");

      assertThat(new String(rebound.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 403");
      assertThat(
              server
                  .send("POST", "/api/v1/decisions", new byte[0], "Origin", "http://localhost:1")
                  .statusCode())
          .isEqualTo(403);
      assertThat(
              server.send("GET", "/api/v1/runs", null, "Sec-Fetch-Site", "cross-site").statusCode())
          .isEqualTo(403);
      assertThat(own.statusCode()).isEqualTo(200);
      assertThat(own.headers().firstValue("Content-Security-Policy").orElseThrow())
          .contains("default-src 'self'");
    }
  }

  @Test
  void itServesTlsToAClientThatTrustsItsCertificate() throws Exception {
    Program.run(
        folder,
        Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
        "-genkeypair",
        "-alias",
        "k",
        "-keyalg",
        "EC",
        "-dname",
        "CN=test",
        "-ext",
        "san=ip:127.0.0.1",
        "-keystore",
        "store.p12",
        "-storepass",
        "password");
    KeyStore store =
        KeyStore.getInstance(folder.resolve("store.p12").toFile(), "password".toCharArray());
    Path certificate = pem("CERTIFICATE", store.getCertificate("k").getEncoded());
    Path key = pem("PRIVATE KEY", store.getKey("k", "password".toCharArray()).getEncoded());

    try (TestServer server =
        TestServer.start(folder.resolve("data"), "--tls-cert", certificate, "--tls-key", key)) {
      assertThat(server.url()).hasScheme("https");
      assertThat(server.command("incidents", "--ca-file", certificate).out())
          .contains("No active incidents");
      assertThat(server.command("incidents").err()).contains("cannot reach", "certification path");
    }
  }

  private Path pem(String kind, byte[] der) throws IOException {
    return Files.writeString(
        folder.resolve(kind.replace(' ', '-')),
        "-----BEGIN "
            + kind
            + "-----\n"
            + Base64.getMimeEncoder().encodeToString(der)
            + "\n-----END "
            + kind
            + "-----\n");
  }
}
