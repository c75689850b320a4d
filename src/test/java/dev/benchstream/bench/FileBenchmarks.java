package dev.benchstream.bench;

import dev.benchstream.server.RunFiles;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code check} against DuckDB, and against itself on ten times the requests. */
final class FileBenchmarks {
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
    String query = DuckDb.query(run.resolve(RunFiles.RECORDS), DuckDb.EXACT);
    String rough = DuckDb.query(run.resolve(RunFiles.RECORDS), DuckDb.SKETCHED);
    Bench.Work process = () -> DuckDb.inProcessOfItsOwn(query, requests);
    Bench.Work exact = () -> DuckDb.main(new String[] {query, "" + requests});
    Bench.Work sketched = () -> DuckDb.main(new String[] {rough, "" + requests});
    // Once unmeasured: the launcher may build, and DuckDB unpacks its library.
    Bench.medians(1, ours, exact);
    double[] seconds = Bench.medians(2 * Bench.ROUNDS - 1, ours, process, exact, sketched);

    Bench.report(name, Files.size(run.resolve(RunFiles.RECORDS)) / 1e6, "MB");
    Bench.compare("  whole processes", "DuckDB", seconds[1], "check", seconds[0], "s");
    Bench.compare("  against the query alone", "DuckDB", seconds[2], "check", seconds[0], "s");
    Bench.compare(
        "  and with approximate inter-chunk percentiles",
        "DuckDB",
        seconds[3],
        "check",
        seconds[0],
        "s");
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
