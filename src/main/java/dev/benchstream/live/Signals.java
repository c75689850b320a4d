package dev.benchstream.live;

import dev.benchstream.schemas.text.UserError;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Takes over the signals that would end this process, until it is closed. */
public final class Signals implements AutoCloseable {
  /** Slurm warns of a time limit with USR1. Java keeps USR2 and QUIT for itself. */
  private static final List<String> NAMES = List.of("INT", "TERM", "HUP", "USR1");

  private final Map<String, Object> earlier = new HashMap<>();

  /** The handler gets a name such as INT, on a thread of its own. */
  public Signals(Consumer<String> handler) {
    for (String name : NAMES) {
      Runnable action = () -> handler.accept(name);
      install(name, action).ifPresent(replaced -> earlier.put(name, replaced));
    }
  }

  // sun.misc.Signal is the supported way, but naming it draws a warning that cannot be suppressed.
  private static Optional<Object> install(String name, Object handler) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> type = Class.forName("sun.misc.SignalHandler");
      Object next = handler instanceof Runnable action ? asHandler(type, action) : handler;
      return Optional.ofNullable(
          signal
              .getMethod("handle", signal, type)
              .invoke(null, signal.getConstructor(String.class).newInstance(name), next));
    } catch (InvocationTargetException e) {
      return Optional
          .empty(); // This system has no such signal, or Java was told to leave it alone.
    } catch (ReflectiveOperationException e) {
      throw new UserError(
          "this Java runtime lacks the module jdk.unsupported, which handles signals", e);
    }
  }

  private static Object asHandler(Class<?> type, Runnable action) {
    return Proxy.newProxyInstance(
        Signals.class.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          if (method.getDeclaringClass() == Object.class) {
            return method.invoke(action, arguments);
          }
          action.run();
          return null;
        });
  }

  @Override
  public void close() {
    earlier.forEach(Signals::install);
  }
}
