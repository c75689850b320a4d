package dev.benchstream.ingest.history;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.text.Encodings;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code data.js} of github-action-benchmark, or the same JSON without its {@code
 * window.BENCHMARK_DATA =}. Authors, messages and each bench's free text are skipped unread.
 */
final class DashboardData {
  private static final int MOST_VALUES = 500_000;
  private static final int MOST_ENTRIES = 20_000;
  private static final int MOST_NAME_CHARS = 4 << 20;
  private static final int CHARS_PER_NAME = 100;
  private static final AllowList COMMIT = new AllowList().text("", "id timestamp url");
  private static final AllowList BENCH = new AllowList().text("", "name unit").numbers("", "value");
  private static final Pattern PULL_REQUEST = Pattern.compile("/pull/(\\d{1,12})/commits/");

  /** One point of one chart. */
  record Value(long line, Bench bench, double value) {}

  /** What one job added to one suite. */
  record Entry(String suite, long millis, Map<String, String> labels, List<Value> values) {}

  private record Chart(String name, String unit) {}

  private record Point(long line, Chart chart, double value) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Map<Chart, Chart> charts = new HashMap<>();
  private final Map<Map.Entry<Chart, String>, Bench> benches = new HashMap<>();
  private final JsonParser parser;
  private final long linesBefore;
  private final Consumer<FaultAtLine> faults;
  private int values;
  private long nameChars;

  private DashboardData(JsonParser parser, long linesBefore, Consumer<FaultAtLine> faults) {
    this.parser = parser;
    this.linesBefore = linesBefore;
    this.faults = faults;
  }

  /** The entries before a fault in the JSON are kept. */
  static List<Entry> read(InputStream in, Consumer<FaultAtLine> faults) throws IOException {
    PushbackReader text = new PushbackReader(Encodings.reader(in));
    long lines = 0;
    for (int next = text.read(); next >= 0 && next != '{'; next = text.read()) {
      lines += next == '\n' ? 1 : 0;
    }
    text.unread('{');
    try (JsonParser parser = LenientJson.FACTORY.createParser(text)) {
      DashboardData data = new DashboardData(parser, lines, faults);
      try {
        data.readSuites();
      } catch (JsonProcessingException | UserError e) {
        faults.accept(
            new FaultAtLine(
                lines + parser.currentLocation().getLineNr(), SkippedFiles.describe(e)));
      }
      return data.entries;
    }
  }

  private void readSuites() throws IOException {
    parser.nextToken();
    if (!LenientJson.seek(parser, "entries")) {
      throw new UserError("it has no entries");
    }
    LenientJson.require(parser, JsonToken.START_OBJECT, "entries");
    for (String name = LenientJson.nextField(parser);
        name != null;
        name = LenientJson.nextField(parser)) {
      String suite = counted(name);
      LenientJson.forEachItem(parser, "the suite " + Text.quote(suite), () -> readEntry(suite));
    }
  }

  private void readEntry(String suite) throws IOException {
    LenientJson.require(parser, JsonToken.START_OBJECT, "an entry");
    long line = line();
    Map<String, String> labels = Map.of();
    String date = "";
    String tool = "";
    List<Point> points = new ArrayList<>();
    for (String key = LenientJson.nextField(parser);
        key != null;
        key = LenientJson.nextField(parser)) {
      switch (key) {
        case "commit" ->
            labels =
                parser.isExpectedStartObjectToken()
                    ? labelsOf(DocNode.root(COMMIT.filter(parser)))
                    : Map.of();
        case "date" -> date = parser.getText();
        case "tool" -> tool = RowSettings.cut(parser.getText(), CHARS_PER_NAME);
        case "benches" -> LenientJson.forEachItem(parser, key, () -> readPoint(points));
        default -> {}
      }
      parser.skipChildren();
    }
    if (entries.size() == MOST_ENTRIES) {
      throw overLimit();
    }
    if (LenientJson.isNumber(date)
        && Timestamp.ofEpochSeconds(Double.parseDouble(date) / 1e3).isPresent()) {
      entries.add(
          new Entry(suite, (long) Double.parseDouble(date), labels, valuesOf(points, tool)));
    } else {
      faults.accept(
          new FaultAtLine(line, "the entry has no date in milliseconds, such as 1769824800000"));
    }
  }

  private static Map<String, String> labelsOf(DocNode commit) {
    Map<String, String> labels = new HashMap<>();
    labels.put("commit", commit.at("id").word());
    Matcher proposal = PULL_REQUEST.matcher(commit.at("url").word());
    // For a pull request the action writes when its repository was last updated, not the commit's
    // time.
    if (proposal.find()) {
      labels.put("pr", proposal.group(1));
    } else {
      labels.put("commit_time", commit.at("timestamp").word());
    }
    labels.values().removeIf(value -> value.isEmpty() || value.length() > CHARS_PER_NAME);
    return Map.copyOf(labels);
  }

  private void readPoint(List<Point> points) throws IOException {
    long line = line();
    DocNode bench = DocNode.root(BENCH.filter(parser));
    if (++values > MOST_VALUES) {
      throw overLimit();
    }
    if (!bench.hasAny("name") || (bench.hasAny("value") && !bench.at("value").json().isNumber())) {
      faults.accept(new FaultAtLine(line, "a bench needs a name, and a number as its value"));
    } else if (bench.hasAny("value")) {
      // Go's first bench of a line has the line's other figures after its unit.
      Chart chart =
          new Chart(bench.at("name").word(), bench.at("unit").word().split("\t", 2)[0].strip());
      if (charts.putIfAbsent(chart, chart) == null) {
        counted(chart.name + chart.unit);
      }
      points.add(
          new Point(
              line, requireNonNull(charts.get(chart)), bench.at("value").json().doubleValue()));
    }
  }

  private List<Value> valuesOf(List<Point> points, String tool) {
    List<Value> known = new ArrayList<>();
    for (Point point : points) {
      Map.Entry<Chart, String> key = Map.entry(point.chart, tool);
      if (!benches.containsKey(key)) {
        counted(point.chart.name);
      }
      try {
        Bench bench =
            benches.computeIfAbsent(
                key, unused -> Bench.of(point.chart.name, point.chart.unit, tool));
        known.add(new Value(point.line, bench, bench.conversion().applyAsDouble(point.value)));
      } catch (UserError e) {
        faults.accept(new FaultAtLine(point.line, Faults.describe(e)));
      }
    }
    return known;
  }

  private String counted(String name) {
    nameChars += CHARS_PER_NAME + name.length();
    if (nameChars > MOST_NAME_CHARS) {
      throw overLimit();
    }
    return name;
  }

  private static UserError overLimit() {
    return new UserError(
        Text.format(
            "the rest is over the limit of %,d entries, %,d values or about 14,000 names; split the file",
            MOST_ENTRIES, MOST_VALUES));
  }

  private long line() {
    return linesBefore + parser.currentTokenLocation().getLineNr();
  }
}
