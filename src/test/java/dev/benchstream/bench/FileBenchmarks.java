package dev.benchstream.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.text.Text;
import dev.benchstream.server.RunFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;

/** {@code check} against DuckDB, and against itself on ten times the requests. */
final class FileBenchmarks {
  private static final String PERCENTILES = "[0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99]";
  private static final List<String> SCALARS =
      List.of(
          "time_to_first_token",
          "inter_token_latency",
          "request_latency",
          "input_sequence_length",
          "output_sequence_length");

  private FileBenchmarks() {}

  static void check(Bench bench) throws Exception {
    againstDuckDb(bench, "real lines", bench.realRun(Bench.REAL_REQUESTS), Bench.REAL_REQUESTS);
    againstDuckDb(bench, "synthetic lines", bench.run(Bench.REQUESTS), Bench.REQUESTS);
    Path small = Bench.ROOT.resolve("examples/multi-turn");
    Bench.report(
        "check on one small run",
        Bench.medians(Bench.ROUNDS, () -> bench.succeed("check", small))[0],
        "s");
  }

  private static void againstDuckDb(Bench bench, String name, Path run, int requests)
      throws Exception {
    Bench.Work ours = () -> bench.succeed("check", run);
    Bench.Work exact = () -> duckDb(run, requests, "quantile_cont(gap, " + PERCENTILES + ")");
    Bench.Work sketched =
        () -> duckDb(run, requests, "approx_quantile(gap, " + PERCENTILES + "::FLOAT[])");
    // Once unmeasured: the launcher may build, and DuckDB unpacks its library.
    Bench.medians(1, ours, exact);
    double[] seconds = Bench.medians(Bench.ROUNDS, ours, exact, sketched);

    Bench.report(name, Files.size(run.resolve(RunFiles.RECORDS)) / 1e6, "MB");
    Bench.report("  check, whole process", seconds[0], "s");
    Bench.report("  DuckDB, query alone", seconds[1], "s");
    Bench.report("  DuckDB, with approximate inter-chunk percentiles", seconds[2], "s");
    Bench.report("  check / DuckDB", seconds[0] / seconds[1], "x");
    Bench.report("  check / approximating DuckDB", seconds[0] / seconds[2], "x");
  }

  /** Reads the file once, with its columns declared so that nothing is spent on guessing them. */
  private static void duckDb(Path run, int requests, String gapPercentiles) throws SQLException {
    String columns =
        SCALARS.stream()
            .map(name -> name + " STRUCT(value DOUBLE)")
            .collect(Collectors.joining(", "));
    String figures =
        SCALARS.stream()
            .map(
                name ->
                    Text.format(
                        "avg(%1$s), stddev_pop(%1$s), quantile_cont(%1$s, %2$s)",
                        "metrics." + name + ".value", PERCENTILES))
            .collect(Collectors.joining(", "));
    String query =
        Text.format(
            """
        WITH requests AS MATERIALIZED (
          SELECT metrics FROM read_json('%s', format = 'newline_delimited', columns = {
            metadata: 'STRUCT(benchmark_phase VARCHAR)', metrics: 'STRUCT(%s, inter_chunk_latency STRUCT(value DOUBLE[]))'})
          WHERE metadata.benchmark_phase = 'profiling')
        SELECT * FROM (SELECT count(*), %s FROM requests),
          (SELECT avg(gap), stddev_pop(gap), %s FROM (SELECT unnest(metrics.inter_chunk_latency.value) AS gap FROM requests))
        """,
            run.resolve(RunFiles.RECORDS).toString().replace("'", "''"),
            columns,
            figures,
            gapPercentiles);
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      assertThat(row.next() ? row.getLong(1) : 0).isEqualTo(requests);
    }
  }

  static void tenfold(Bench bench) throws Exception {
    Path once = bench.run(Bench.REQUESTS);
    Path tenfold = bench.run(10 * Bench.REQUESTS);
    double[] checks =
        Bench.medians(3, () -> bench.succeed("check", once), () -> bench.succeed("check", tenfold));
    Bench.report("check, ten times the requests", checks[1], "s");
    Bench.report("against once", checks[1] / checks[0], "x");
    try (Bench.Served server = bench.serve()) {
      PublishBenchmark publisher = new PublishBenchmark(bench, server);
      publisher.toVerdict(once, Bench.REQUESTS);
      double[] publishes =
          Bench.medians(
              1,
              () -> publisher.toVerdict(once, Bench.REQUESTS),
              () -> publisher.toVerdict(tenfold, 10 * Bench.REQUESTS));
      Bench.report("publish to verdict, ten times the requests", publishes[1], "s");
      Bench.report("against once", publishes[1] / publishes[0], "x");
    }
  }
}
