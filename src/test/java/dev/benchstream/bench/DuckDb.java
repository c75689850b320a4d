package dev.benchstream.bench;

import dev.benchstream.schemas.text.Text;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The yardstick of {@code check}: the same percentiles, from one reading of a run's lines. */
final class DuckDb {
  static final String PERCENTILES = "[0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99]";
  static final String EXACT = "quantile_cont(gap, " + PERCENTILES + ")";
  static final String SKETCHED = "approx_quantile(gap, " + PERCENTILES + "::FLOAT[])";
  private static final List<String> SCALARS =
      List.of(
          "time_to_first_token",
          "inter_token_latency",
          "request_latency",
          "input_sequence_length",
          "output_sequence_length");

  private DuckDb() {}

  /** Takes a query and its count of requests. Needs nothing but the driver on its class path. */
  public static void main(String[] args) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement();
        ResultSet row = statement.executeQuery(args[0])) {
      if (!row.next() || row.getLong(1) != Long.parseLong(args[1])) {
        throw new AssertionError("DuckDB did not count every request");
      }
    }
  }

  /**
   * In a JVM of its own, which unpacks DuckDB's library first, as every program that uses the
   * driver does.
   */
  static void inProcessOfItsOwn(String query, int requests) throws Exception {
    List<String> classPath = new ArrayList<>();
    for (Class<?> one : List.of(DuckDb.class, DriverManager.getDriver("jdbc:duckdb:").getClass())) {
      classPath.add(
          Path.of(one.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-XX:+UseSerialGC",
                "-cp",
                String.join(File.pathSeparator, classPath),
                DuckDb.class.getName(),
                query,
                "" + requests)
            .inheritIO()
            .start();
    if (process.waitFor() != 0) {
      throw new AssertionError("DuckDB failed");
    }
  }

  /** The columns are declared, so that nothing is spent on guessing them. */
  static String query(Path file, String gapPercentiles) {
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
    return Text.format(
        """
        WITH requests AS MATERIALIZED (
          SELECT metrics FROM read_json('%s', format = 'newline_delimited', columns = {
            metadata: 'STRUCT(benchmark_phase VARCHAR)', metrics: 'STRUCT(%s, inter_chunk_latency STRUCT(value DOUBLE[]))'})
          WHERE metadata.benchmark_phase = 'profiling')
        SELECT * FROM (SELECT count(*), %s FROM requests),
          (SELECT avg(gap), stddev_pop(gap), %s FROM (SELECT unnest(metrics.inter_chunk_latency.value) AS gap FROM requests))
        """,
        file.toString().replace("'", "''"), columns, figures, gapPercentiles);
  }
}
