package dev.benchstream.ingest.read.aiperf;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchmarkArgumentsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      aiperf profile -m a/b --concurrency=8 --streaming --isl 64 --api-key SECRET | artifacts | concurrency=8 dataset=synthetic endpoint_type=chat input_tokens=64 model=a/b streaming=true
      srun -m block python -m aiperf profile --request-rate 2.5 --output-artifact-dir=o=1 | o=1 | dataset=synthetic endpoint_type=chat input_tokens=550 request_rate=2.5 streaming=false
      /bin/genai-perf profile --artifact-dir x --input-file /d/q.jsonl --extra-inputs max_tokens:9 --extra-inputs key:SECRET -- -m other | x | concurrency=1 dataset=q.jsonl endpoint_type=kserve output_tokens=9 streaming=false tool=genai-perf
      aiperf profile --concurrency 2,4 --isl 64 128 --request-rate | artifacts | dataset=synthetic endpoint_type=chat streaming=false
      aiperf profile --isl 64 --isl-stddev 20 --conversation-turn-mean 3 | artifacts | concurrency=1 dataset=synthetic-3-turns endpoint_type=chat input_tokens=64 length_spread=input stddev 20 streaming=false
      aiperf profile --config sweep.yaml --concurrency 4 | artifacts | concurrency=4
      aiperf profile --osl many | artifacts | ''
      ./script.sh --model m --artifact-dir x | artifacts | ''
      """)
  void takesOnlyWhatHoldsForEveryRun(String command, String folder, String fields) {
    BenchmarkArguments arguments = new BenchmarkArguments(List.of(command.split(" ")));

    assertThat(arguments.folder()).isEqualTo(Path.of(folder));
    assertThat(
            arguments.settings().all().entrySet().stream()
                .map(field -> field.getKey() + "=" + field.getValue().value())
                .collect(Collectors.joining(" ")))
        .isEqualTo(fields);
  }
}
