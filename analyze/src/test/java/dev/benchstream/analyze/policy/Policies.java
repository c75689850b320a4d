package dev.benchstream.analyze.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.schemas.text.YamlFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Policies for tests, written as users write them. */
public final class Policies {
  private Policies() {}

  /** A {@code ~} stands for a line break. */
  public static Policy of(String yaml) {
    try {
      return YamlFile.read(
          "p.yaml",
          new ByteArrayInputStream(yaml.replace('~', '\n').getBytes(UTF_8)),
          Policy.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
