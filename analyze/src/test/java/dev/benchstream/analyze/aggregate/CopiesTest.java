package dev.benchstream.analyze.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Summary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class CopiesTest {
  private static final List<Request> REQUESTS = Events.closedLoop(1, 200);

  private static Run form(String id, List<Request> requests, String fingerprint) {
    Run measured = Events.run(Events.describe(8), REQUESTS, null);
    Summary summary =
        fingerprint == null
            ? null
            : new Summary(
                fingerprint, measured.metrics(), measured.requests(), Map.of(), false, false);
    return Events.run(
        List.of(
            new RunEvent.Requests(id, requests, List.of()),
            new RunEvent.Finished(id, Events.describe(8), summary, null, List.of())));
  }

  @Test
  void aSummaryItsRecordsAndBothTogetherAreOneRun() {
    List<Run> forms =
        List.of(
            form("summary", List.of(), "f"),
            form("records", REQUESTS, null),
            form("both", REQUESTS, "f"));

    assertThat(Copies.group(forms))
        .singleElement()
        .extracting(group -> group.get(0).id())
        .isEqualTo("both");
    assertThat(Copies.group(forms.subList(0, 2))).hasSize(1);
  }

  @Test
  void equalFiguresDoNotJoinRunsThatAreKnownToDiffer() {
    assertThat(Copies.group(List.of(form("one", List.of(), "f"), form("other", List.of(), "g"))))
        .hasSize(2);
  }

  @Test
  void aLeftoverSummaryDoesNotMakeAKilledRunPassForTheOneBefore() {
    assertThat(
            Copies.same(
                form("earlier", List.of(), "f"), form("killed", Events.closedLoop(2, 50), "f")))
        .isFalse();
  }

  @Test
  void aFullerFormTakesOverButTheRunKeepsItsId() {
    Run merged = Copies.merge(form("summary", List.of(), "f"), form("both", REQUESTS, "f"));

    assertThat(merged.id()).isEqualTo("summary");
    assertThat(merged.provenance().records()).isEqualTo(200);
    assertThat(Copies.merge(merged, form("summary", List.of(), "f"))).isEqualTo(merged);
  }

  @Test
  void aFlagAtTheStartBeatsTheSummaryAtTheFinish() {
    Function<Source.Kind, Map<String, Source>> modelFrom =
        kind -> Map.of("model", new Source(kind, "somewhere"));
    Description flagged =
        new Description(
            "east",
            Map.of("commit", "abc"),
            "aiperf",
            null,
            TestRuns.workload("flagged", null),
            Plan.UNKNOWN,
            null,
            modelFrom.apply(Source.Kind.FLAG),
            false);
    Description filed =
        new Description(
            "east",
            Map.of(),
            "aiperf",
            "0.12",
            TestRuns.workload("filed", 8),
            Plan.UNKNOWN,
            null,
            modelFrom.apply(Source.Kind.FILE),
            false);

    Description joined = Descriptions.join(flagged, filed);

    assertThat(joined.workload()).isEqualTo(TestRuns.workload("flagged", 8));
    assertThat(joined.labels()).containsEntry("commit", "abc");
    assertThat(joined.sources().get("model").kind()).isEqualTo(Source.Kind.FLAG);
  }

  @Test
  void aRunThatIsGivenAnotherCommitLeavesItsPullRequestAndKeepsItsOtherLabels() {
    Run stored = flagged(Map.of("commit", "3f9c2ab", "pr", "12", "gpu", "h100"));

    assertThat(Copies.withWhatWasGiven(stored, flagged(Map.of("commit", "1234567"))).labels())
        .containsOnlyKeys("commit", "gpu");
    assertThat(Copies.withWhatWasGiven(stored, flagged(Map.of("commit", "3f9c2ab000"))).labels())
        .containsKey("pr");
    assertThat(Copies.withWhatWasGiven(stored, flagged(Map.of())).labels())
        .isEqualTo(stored.labels());
  }

  private static Run flagged(Map<String, String> labels) {
    Map<String, Source> sources = new HashMap<>();
    labels
        .keySet()
        .forEach(name -> sources.put("label." + name, new Source(Source.Kind.FLAG, "--label")));
    return TestRuns.run("r").build().edit().labels(labels).sources(sources).build();
  }
}
