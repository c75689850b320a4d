package dev.benchstream.api.run;

import dev.benchstream.access.Grant;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.pipeline.LiveRuns;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.run.Activity;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The recent windows of runs that are arriving, so that a live chart does not open empty. */
public final class TrailRoutes {
  private static final int MOST_RUNS = 100;
  private static final int MOST_STEPS = 500;

  private record Step(Instant time, @Nullable Instant knownUntil, Activity activity) {}

  private record View(Window window, List<Step> trail) {}

  private final LiveRuns live;

  /** In the order of their latest window, so that the stalest goes first. */
  private final Map<String, Deque<Step>> trails = new LinkedHashMap<>();

  public TrailRoutes(LiveRuns live) {
    this.live = live;
    live.updates().subscribe(this::record);
  }

  public List<Route> routes() {
    return List.of(Route.get("/api/v1/live/{id}", Grant.Need.READ, call -> trail(call.path("id"))));
  }

  private synchronized void record(Window window) {
    Deque<Step> trail = Objects.requireNonNullElseGet(trails.remove(window.run()), ArrayDeque::new);
    if (window.last()) {
      return;
    }
    Instant time = window.eventTime();
    Activity activity = window.last10s();
    if (time != null
        && activity != null
        && (trail.isEmpty() || time.isAfter(trail.getLast().time()))) {
      trail.add(new Step(time, window.knownUntil(), activity));
    }
    if (trail.size() > MOST_STEPS) {
      trail.removeFirst();
    }
    trails.put(window.run(), trail);
    if (trails.size() > MOST_RUNS) {
      trails.remove(trails.keySet().iterator().next());
    }
  }

  private synchronized Reply trail(String id) {
    Window window =
        live.windows().stream()
            .filter(each -> each.run().equals(id))
            .findFirst()
            .orElseThrow(() -> HttpError.notFound("arriving run", id));
    return Reply.json(new View(window, List.copyOf(trails.getOrDefault(id, new ArrayDeque<>()))));
  }
}
