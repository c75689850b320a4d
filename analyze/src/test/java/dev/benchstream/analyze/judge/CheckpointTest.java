package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.loss.Episode;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Run;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CheckpointTest {
  private record Inner(Figure figure, @Nullable String note) {}

  private record Outer(List<Inner> view, Set<Gauge> keys, Run run, double number) {}

  @Test
  void recordsAndViewsComeBackFromTheBytesAlone() {
    Run run = TestRuns.run("r").throughput(10).build();
    Inner inner = new Inner(Figure.parse("time_to_first_token.p99"), null);
    Outer outer =
        new Outer(
            List.of(inner, inner, inner).subList(1, 3),
            new HashMap<>(Map.of(Gauges.PACE, 1)).keySet(),
            run,
            Double.NaN);

    byte[] state = Checkpoint.of(run, new Object[] {outer}).state();

    assertThat(new Checkpoint(run, state).restore(Object[].class)).containsExactly(outer);
  }

  /** A state that a rare history reaches must be saved too, or its sweep could not be judged. */
  @Test
  void everyTypeThatATimelineCanHoldCanBeSaved() {
    Set<Type> reached = new HashSet<>();
    reach(SweepTimeline.class, reached);

    assertThat(reached).contains(Episode.class, Figure.class);
    assertThat(reached)
        .filteredOn(
            type ->
                type instanceof Class<?> one
                    && !one.isRecord()
                    && !one.isPrimitive()
                    && !Serializable.class.isAssignableFrom(one))
        .containsOnly(Gauges.class, List.class, Set.class, Map.class, Deque.class);
  }

  private static void reach(Type type, Set<Type> reached) {
    if (!reached.add(type) || type == Run.class) {
      return;
    }
    if (type instanceof ParameterizedType generic) {
      reach(generic.getRawType(), reached);
      Stream.of(generic.getActualTypeArguments()).forEach(argument -> reach(argument, reached));
    } else if (type instanceof Class<?> own && own.getName().startsWith("dev.benchstream.")) {
      Stream.of(own.getDeclaredFields())
          .filter(
              field ->
                  !Modifier.isStatic(field.getModifiers())
                      && !Modifier.isTransient(field.getModifiers()))
          .forEach(field -> reach(field.getGenericType(), reached));
    }
  }
}
