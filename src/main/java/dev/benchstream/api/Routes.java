package dev.benchstream.api;

import dev.benchstream.analyze.link.Links;
import dev.benchstream.api.backup.BackupRoutes;
import dev.benchstream.api.compare.CompareRoutes;
import dev.benchstream.api.decision.DecisionRoutes;
import dev.benchstream.api.event.EventRoutes;
import dev.benchstream.api.gate.GateFileRoutes;
import dev.benchstream.api.gate.GateRoutes;
import dev.benchstream.api.job.JobRoutes;
import dev.benchstream.api.job.WorkerRoutes;
import dev.benchstream.api.node.NodeRoutes;
import dev.benchstream.api.operation.DashboardRoutes;
import dev.benchstream.api.operation.OperationRoutes;
import dev.benchstream.api.problem.IncidentRoutes;
import dev.benchstream.api.problem.ProblemRoutes;
import dev.benchstream.api.publish.FilingRoutes;
import dev.benchstream.api.publish.LiveRunRoutes;
import dev.benchstream.api.publish.UploadRoutes;
import dev.benchstream.api.publish.UploadSpool;
import dev.benchstream.api.report.ReportRoutes;
import dev.benchstream.api.run.RunRoutes;
import dev.benchstream.api.run.TrailRoutes;
import dev.benchstream.api.series.FleetRoutes;
import dev.benchstream.api.series.SeriesRoutes;
import dev.benchstream.api.sweep.SweepRoutes;
import dev.benchstream.config.Config;
import dev.benchstream.http.Route;
import dev.benchstream.pipeline.LiveRuns;
import dev.benchstream.pipeline.Wiring;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.stream.Stream;

/** Every route. A new one is a line here and an entry in {@code openapi.yaml}. */
public final class Routes {
  private Routes() {}

  public static List<Route> all(
      Wiring wiring,
      LiveRuns live,
      UploadSpool inbox,
      PrometheusMeterRegistry meters,
      Config config) {
    Links links = config.links();
    return Stream.of(
            new OperationRoutes(wiring, meters, config.alerts().channels()).routes(),
            new RunRoutes(wiring.catalog(), live, links).routes(),
            new SeriesRoutes(wiring.catalog(), wiring.clock(), links).routes(),
            new FleetRoutes(wiring.catalog(), wiring.clock()).routes(),
            new NodeRoutes(wiring.catalog()).routes(),
            new SweepRoutes(wiring.catalog()).routes(),
            new TrailRoutes(live).routes(),
            DashboardRoutes.routes(),
            new IncidentRoutes(wiring.catalog(), links).routes(),
            new ProblemRoutes(wiring.catalog(), wiring.clock(), links, wiring.jobs()).routes(),
            new DecisionRoutes(wiring, links).routes(),
            new JobRoutes(wiring.jobLog()).routes(),
            new WorkerRoutes(wiring.jobLog()).routes(),
            new GateRoutes(wiring.catalog(), wiring.clock(), links).routes(),
            new CompareRoutes(wiring.catalog(), links).routes(),
            new ReportRoutes(wiring.catalog(), wiring.clock(), links).routes(),
            new GateFileRoutes(wiring, inbox, links).routes(),
            new UploadRoutes(wiring, inbox).routes(),
            new LiveRunRoutes(wiring, inbox).routes(),
            new FilingRoutes(wiring).routes(),
            new BackupRoutes(wiring).routes(),
            new EventRoutes(wiring, live).routes())
        .flatMap(List::stream)
        .toList();
  }
}
