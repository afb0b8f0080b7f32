package dev.linger.agent.boot;

import dev.linger.Options;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The entry points that the JVM calls. */
public final class Agent {
  private Agent() {}

  public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
    Options options;
    try {
      options = Options.parse(arguments);
    } catch (IllegalArgumentException e) {
      // An exception from here would abort the JVM with a native stack trace.
      System.err.println("[linger] " + e.getMessage());
      System.exit(2);
      return;
    }
    try {
      if (options.samples() > 0 && engine() == null) {
        EngineModule.load(instrumentation, options.toString(), /* attached= */ false);
      }
    } catch (Throwable e) {
      if (options.log() != Options.LogLevel.OFF) {
        System.err.println("[linger] not started: " + describe(e));
      }
    }
  }

  /** Takes options, or {@code @} and the path of an {@link AttachRequest}. */
  public static void agentmain(@Nullable String arguments, Instrumentation instrumentation)
      throws IOException {
    if (arguments != null && arguments.startsWith("@")) {
      AttachRequest.serve(URI.create(arguments.substring(1)), instrumentation);
      return;
    }
    Options options = Options.parse(arguments);
    if (options.samples() > 0) {
      launch(options, instrumentation);
    }
  }

  /** Loads the engine if there is none, and starts it unless the options say otherwise. */
  @SuppressWarnings("LockOnNonEnclosingClassLiteral")
  static BiFunction<String, Object[], Object> launch(
      Options options, Instrumentation instrumentation) throws IOException {
    BiFunction<String, Object[], Object> engine;
    // Instrumentation.class is the one lock that all copies of this class share.
    synchronized (Instrumentation.class) {
      engine = engine();
      if (engine == null) {
        engine = EngineModule.load(instrumentation, options.toString(), /* attached= */ true);
      }
    }
    if (options.start()) {
      var unused = engine.apply("start", new Object[] {options.toString()});
    }
    return engine;
  }

  /** This JVM's engine, if it has one. */
  @SuppressWarnings("unchecked")
  public static @Nullable BiFunction<String, Object[], Object> engine() {
    Class<?> hook = Class.forName(Object.class.getModule(), "java.lang.LingerHook");
    try {
      return hook == null
          ? null
          : (BiFunction<String, Object[], Object>) hook.getMethod("engine").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("another version of Linger is loaded", e);
    }
  }

  static String describe(Throwable failure) {
    boolean expected =
        failure instanceof IllegalStateException
            || failure instanceof IllegalArgumentException
            || failure instanceof UncheckedIOException;
    return expected && failure.getMessage() != null ? failure.getMessage() : failure.toString();
  }
}
