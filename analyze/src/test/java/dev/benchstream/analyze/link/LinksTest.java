package dev.benchstream.analyze.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.schemas.text.UserError;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinksTest {
  private static final Links LINKS =
      new Links(
          "https://git.example.com/{repo}/commit/{commit}",
          "https://git.example.com/{repo}/compare/{good}...{bad}",
          "https://ci.example.com/builds?id={build}",
          null);

  private static List<String> urls(List<Link> links) {
    return links.stream().map(Link::url).toList();
  }

  @Test
  void aRangeHasItsEndsAndItsJob() {
    assertThat(urls(LINKS.ofRange("a1", "b2", Map.of("repo", "acme/engine", "build", "7"))))
        .containsExactly(
            "https://git.example.com/acme/engine/compare/a1...b2",
            "https://git.example.com/acme/engine/commit/a1",
            "https://git.example.com/acme/engine/commit/b2",
            "https://ci.example.com/builds?id=7");
  }

  @Test
  void labelsStayText() {
    assertThat(urls(LINKS.ofRun(Map.of("build", "a b&c=<$1>#"))))
        .containsExactly("https://ci.example.com/builds?id=a%20b%26c%3D%3C%241%3E%23");
    assertThat(LINKS.ofCommit("../../settings", Map.of("repo", "r"))).isEmpty();
    assertThat(LINKS.ofCommit("a1", Map.of())).isEmpty();
  }

  @Test
  void aJobsOwnAddressCountsIfItIsOfTheWeb() {
    assertThat(urls(Links.NONE.ofRun(Map.of("ci_url", "https://ci.example.com/1"))))
        .containsExactly("https://ci.example.com/1");
    assertThat(Links.NONE.ofRun(Map.of("ci_url", "javascript:alert(1)"))).isEmpty();
    assertThat(Links.NONE.ofRun(Map.of("ci_url", "https://me:secret@ci.example.com/1"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "javascript:{commit},http:// or https://",
    "ftp://example.com/{commit},http:// or https://",
    "https://example.com{commit},only after its host",
    "https://example.com/{commit,http:// or https://",
    "https://example.com/{sha},must hold {commit}"
  })
  void aWrongTemplateIsRefused(String template, String why) {
    assertThatThrownBy(() -> new Links(template, null, null, null))
        .isInstanceOf(UserError.class)
        .hasMessageContaining(why);
  }
}
