package dev.benchstream.analyze.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Workload;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartRecordsTest {
  /** Words such as {@code a1} stand for the label a=1; {@code B} makes it a backfill. */
  private static Description said(String words) {
    Map<String, String> labels = new TreeMap<>();
    Arrays.stream(words.split("\\+"))
        .filter(word -> word.length() == 2)
        .forEach(word -> labels.put(word.substring(0, 1), word.substring(1)));
    return new Description(
        "east",
        labels,
        "aiperf",
        null,
        Workload.UNKNOWN,
        Plan.UNKNOWN,
        null,
        Map.of(),
        words.contains("B"));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      value = {
        "a finish without labels has its start's | start:c1+p1 lines: finish: | c1+p1",
        "a finish adds to its start | start:c1 finish:t1 | c1+t1",
        "lines' headers add to their start | start:c1 lines:n1 finish: | c1+n1",
        "a repeated finish changes nothing | start:c1 finish:t1 lines: finish:t1 | c1+t1",
        "sending again replaces all | start:c1+p1+B finish:c1+p1+B start:c2 lines: finish:c2 | c2",
        "sending again without labels leaves none | start:c1+B finish: start: finish: | ''",
        "sending again by headers alone | lines:c1+p1 finish:c1+p1 lines:c2 finish:c2 | c2",
        "a finish alone replaces all | start:c1+p1 finish:c1+p1 finish:c2 | c2",
        "a publisher that died leaves nothing | start:c1+p1 start:c2 finish: | c2",
        "nor when the finish is repeated | start:c1+p1 start:c2 finish:c2 finish:c2 | c2",
        "two at once | start:c2 start:c1+p1 finish:c1+p1 finish:c2 | c2",
        "two at once, the first to finish | start:c2 start:c1+p1 finish:c2 | c2",
        "two at once, one within the other | start:c1+p1+B start:c1 finish:c1+p1+B finish:c1 | c1"
      })
  void theLastPublicationsLabelsStandAlone(String name, String events, String expected) {
    StartRecords starts = new StartRecords();
    Description result = null;
    for (String event : events.split(" ", -1)) {
      Description said = said(event.substring(event.indexOf(':') + 1));
      if (event.startsWith("finish")) {
        result = starts.complete(said);
      } else {
        starts.add(said, event.startsWith("start"));
      }
    }

    assertThat(result).isEqualTo(said(expected));
  }
}
