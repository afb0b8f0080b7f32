package dev.linger;

import java.lang.ref.Reference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Controls the profiler in this JVM. All methods are thread-safe. */
public final class LeakProfiler {
  private LeakProfiler() {}

  /**
   * What holds an object.
   *
   * @param rootPath starts at the root; empty if no path was found
   * @param stack starts at the allocating frame; empty if the object was not sampled
   */
  public record Trace(List<String> rootPath, List<String> stack) {}

  /**
   * Starts sampling with the agent's options, and loads the agent if there is none.
   *
   * @return true once loaded classes are instrumented and sampling is on, also if it already was
   */
  public static boolean start() {
    return start(Options.parse(""));
  }

  /** Like {@link #start()}, with the queue's capacity. False if that is not positive. */
  public static boolean start(int samples) {
    return samples > 0 && start(Options.parse("samples=" + samples));
  }

  /**
   * Like {@link #start()}. The options that were given replace the agent's own until the next stop,
   * unless sampling is already on.
   */
  public static boolean start(Options options) {
    return options.samples() > 0
        && EngineLink.load(options.toString())
        && EngineLink.ask(false, "start", options.toString());
  }

  /** Stops sampling and frees all samples. True once stopped, also if it already was. */
  public static boolean stop() {
    return EngineLink.ask(true, "stop");
  }

  /** Pauses sampling and keeps the samples. */
  public static void suspend() {
    EngineLink.ask(true, "suspend");
  }

  /** Continues after {@link #suspend}. */
  public static void resume() {
    EngineLink.ask(true, "resume");
  }

  /** Whether it is started and not suspended. */
  public static boolean isRunning() {
    return EngineLink.ask(false, "isRunning");
  }

  /** Whether it is started and suspended. */
  public static boolean isSuspended() {
    return EngineLink.ask(false, "isSuspended");
  }

  /** A few lines on the profiler's state. The first is running, suspended or stopped. */
  public static String status() {
    return EngineLink.ask("stopped", "status");
  }

  /** The latest verdict. It starts no search and does not wait for one, so it may be polled. */
  public static Summary summary() {
    return Summary.of(EngineLink.ask(Map.of(), "summary"));
  }

  /**
   * Commits {@code linger.*} events to every running JFR recording. Does nothing unless running.
   *
   * @param cutoff the time budget of the search for paths to GC roots; zero for no search
   * @param emitAll whether to add samples that no collection or search has seen yet
   */
  public static void emit(Duration cutoff, boolean emitAll) {
    EngineLink.ask(true, "emit", Objects.requireNonNull(cutoff), emitAll);
  }

  /**
   * Writes a complete recording. Works while suspended.
   *
   * @throws IllegalStateException when stopped; the file is left alone
   * @throws java.io.UncheckedIOException if the file cannot be written; an older one is kept
   */
  public static void dump(Path file) {
    if (!EngineLink.ask(false, "dump", file.toAbsolutePath())) {
      throw new IllegalStateException("Linger is stopped");
    }
  }

  /**
   * Searches for what holds a reference's object, within the agent's {@code cutoff}. The caller's
   * own local variables count as roots.
   *
   * @throws IllegalStateException when stopped
   */
  public static Trace trace(Reference<?> reference) {
    List<List<String>> found = EngineLink.ask(List.of(), "trace", reference);
    if (found.isEmpty()) {
      throw new IllegalStateException("Linger is stopped");
    }
    return new Trace(found.get(0), found.get(1));
  }
}
