package dev.benchstream.ingest.read.inferenceperf;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.SettingsTable;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.WorkloadSetting;
import dev.benchstream.schemas.text.Encodings;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code config.yaml} that inference-perf saves beside its reports, which name only a load. */
public final class InferencePerfConfig {

  private static final Pattern STAGE =
      Pattern.compile("(.*)stage_(\\d{1,6})_lifecycle_metrics\\..*");
  private static final SettingsTable TABLE = SettingsTable.of("inference-perf");
  private static final String LENGTHS = "data.input_distribution data.output_distribution";
  private static final AllowList FIELDS =
      TABLE
          .allowList(path -> path)
          .text("", "server.model_name")
          .names("", "api.type data.type load.sweep.type")
          .fileNames("", "data.path")
          .numbers("", "api.streaming load.sweep.num_stages")
          .numbers(LENGTHS, "mean std_dev min max skew")
          .names(LENGTHS, "type")
          // A length may also be an expression, which is text.
          .digests("", LENGTHS)
          .unlisted(TABLE.listed());

  private InferencePerfConfig() {}

  /** It has the same prefix as the reports. */
  public static String nameBeside(String report) {
    Matcher stage = STAGE.matcher(report);
    return (stage.matches() ? stage.group(1) : "") + "config.yaml";
  }

  public static Settings read(SourceFile file, String report) throws IOException {
    DocNode config;
    try (JsonParser parser =
        new YAMLFactory().createParser(Encodings.reader(file.content().open()))) {
      parser.nextToken();
      config = DocNode.root(FIELDS.filter(parser));
    } catch (JsonProcessingException e) {
      throw new UserError("not valid YAML, or over the limit of 3 MiB", e);
    }
    Source source = new Source(Source.Kind.FILE, file.name());
    String endpoint = config.at("api.type").text();
    String kind = config.at("data.type").word();
    boolean drawn = kind.equals("synthetic") || kind.equals("random");
    Settings settings =
        TABLE
            .read(config)
            .offerAll(TABLE.unlisted(config, false))
            .offer(Field.MODEL, config.at("server.model_name").text(), source)
            .offer(
                Field.ENDPOINT_TYPE,
                "completion".equals(endpoint) ? "completions" : endpoint,
                source)
            .offer(Field.STREAMING, config.at("api.streaming").flag(), source)
            .offer(
                Field.DATASET,
                drawn ? "synthetic" : config.first("data.path", "data.type").text(),
                source);
    offerLengths(settings, config.at("data"), drawn, source);
    Matcher stage = STAGE.matcher(report);
    if (config.hasAny("load.sweep") && stage.matches()) {
      String size = config.at("load.sweep.num_stages").word();
      settings.offerLabels(
          Map.of(
              WorkloadSetting.SWEEP_POSITION.label(),
              (Integer.parseInt(stage.group(2)) + 1)
                  + "/"
                  + size
                  + " "
                  + config.at("load.sweep.type").word()),
          source);
    }
    return settings;
  }

  private static void offerLengths(Settings settings, DocNode data, boolean drawn, Source source) {
    InferencePerfLength input = new InferencePerfLength("input", data, drawn);
    InferencePerfLength output = new InferencePerfLength("output", data, drawn);
    String spread =
        Stream.concat(input.spread(), output.spread()).collect(Collectors.joining(", "));
    settings
        .offer(Field.INPUT_TOKENS, input.mean(), source)
        .offer(Field.OUTPUT_TOKENS, output.mean(), source)
        .offer(Field.LENGTH_SPREAD, spread.isEmpty() ? null : spread, source);
  }
}
