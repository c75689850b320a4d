package dev.benchstream.alert.channel;

import dev.benchstream.alert.message.Urls;
import dev.benchstream.schemas.text.Encodings;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a channel's URL and secret from where its settings point. No message quotes either. */
final class Credentials {
  private static final int MAX_FILE_BYTES = 16 * 1024;

  private final ChannelSettings settings;
  private final Map<String, String> environment;

  Credentials(ChannelSettings settings, Map<String, String> environment) {
    this.settings = settings;
    this.environment = environment;
  }

  Optional<URI> url() {
    return Optional.ofNullable(settings.url())
        .or(() -> read("url", settings.urlFile(), settings.urlEnv()))
        .map(text -> Urls.parse(text, "its URL"));
  }

  URI requiredUrl() {
    return url().orElseThrow(() -> new UserError("it needs one of url, url_file and url_env"));
  }

  Optional<String> secret() {
    return read("secret", settings.secretFile(), settings.secretEnv());
  }

  /** The secret as the value of an Authorization header. */
  Optional<String> bearer() {
    Optional<String> token = secret();
    if (token.isPresent() && !token.get().matches("\\p{Graph}+")) {
      throw new UserError("a bearer token is one word of printable ASCII");
    }
    return token.map(text -> "Bearer " + text);
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  private Optional<String> read(String what, @Nullable String file, @Nullable String variable) {
    if (variable != null) {
      return Optional.of(
          variable(variable)
              .orElseThrow(
                  () -> new UserError("the environment variable " + variable + " is not set")));
    }
    return Optional.ofNullable(file).map(path -> contentOf(what + "_file", path));
  }

  // The key is named and not the path, in case the secret itself was written there.
  private static String contentOf(String key, String path) {
    try (InputStream in = Files.newInputStream(Path.of(path))) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      String text = Encodings.decode(bytes).strip();
      if (text.isEmpty() || bytes.length > MAX_FILE_BYTES) {
        throw new UserError(key + " is empty or larger than 16 KiB");
      }
      return text;
    } catch (IOException e) {
      throw new UserError(key + " cannot be read: " + Faults.describe(e));
    } catch (InvalidPathException e) {
      throw new UserError(key + " is not a path");
    }
  }
}
