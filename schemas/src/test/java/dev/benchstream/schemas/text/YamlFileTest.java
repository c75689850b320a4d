package dev.benchstream.schemas.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.schemas.metric.Figure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlFileTest {
  record Inner(Duration keepFor, Integer count, Figure metric) {}

  record Outer(List<Inner> rules, Map<String, String> labels) {}

  private static Outer read(String text, Charset charset) throws IOException {
    return YamlFile.read("p.yaml", new ByteArrayInputStream(text.getBytes(charset)), Outer.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "UTF-16LE"})
  void everyEncodingGivesTheSameSettings(String charset) throws IOException {
    Outer outer =
        read(
            "rules:\r\n  - keep_for: 36h\r\nlabels: {site: Zürich, driver: 550.10}\r\n",
            Charset.forName(charset));

    assertThat(outer.rules().get(0).keepFor()).isEqualTo(Duration.ofHours(36));
    assertThat(outer.labels()).isEqualTo(Map.of("site", "Zürich", "driver", "550.10"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rules:~  - cuont: 1~    keep_for: 1s~labels: {}|p.yaml:2: unknown key rules.0.cuont; known here: count, keep_for, metric",
        "rules:~  - count: s3cret|p.yaml:2: rules.0.count: expected a whole number",
        "rules:~  - count: 1~    keep_for: soon|p.yaml:3: rules.0.keep_for: 'soon' is not a duration",
        "rules:~  - metric: speed|p.yaml:2: rules.0.metric: unknown metric 'speed'",
        "labels: {}~labels: {}|p.yaml:2: not valid YAML: Duplicate",
        "labels: {}~---~rules: []|p.yaml:3: a second YAML document",
        "labels:~  a: &x b~  c: *x|p.yaml:3: YAML aliases",
        "labels:~  a: s3cret: c|p.yaml:2: not valid YAML"
      })
  void aFaultNamesItsLineAndCause(String text, String message) {
    assertThatThrownBy(() -> read(text.replace('~', '\n'), UTF_8))
        .hasMessageStartingWith(message)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aFileOfCommentsIsEmptySettings() throws IOException {
    assertThat(read("# nothing yet\n", UTF_8)).isEqualTo(new Outer(null, null));
  }

  @Test
  void oneStrayByteSpoilsNothingAroundIt() throws IOException {
    byte[] bytes = "labels: {site: Zürich} # ?\n".getBytes(UTF_8);
    bytes[bytes.length - 2] = (byte) 0xE9;

    assertThat(YamlFile.read("p.yaml", new ByteArrayInputStream(bytes), Outer.class).labels())
        .isEqualTo(Map.of("site", "Zürich"));
  }
}
