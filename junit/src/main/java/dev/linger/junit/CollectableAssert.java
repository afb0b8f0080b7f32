package dev.linger.junit;

import dev.linger.LeakProfiler;
import dev.linger.analyzer.format.Ink;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.assertj.core.api.AbstractAssert;

/** Assertions on one object, which is never held strongly here. See {@link LeakAssertions}. */
public final class CollectableAssert
    extends AbstractAssert<CollectableAssert, Callable<WeakReference<?>>> {
  /** A finalizer or a cleaner may hold the object for one collection more. */
  private static final int COLLECTIONS = 4;

  private static final long EVERY_ALLOCATION = 1;
  private static final long HARDLY_ANY = 1 << 30;
  private static final int FRAMES_SHOWN = 12;
  private static final String INDENT = "\n" + " ".repeat(13);

  private final boolean allocates;

  CollectableAssert(Callable<WeakReference<?>> source, boolean allocates) {
    super(source, CollectableAssert.class);
    this.allocates = allocates;
  }

  /** Fails, with the path that holds the object, unless a collection frees it. */
  public CollectableAssert isCollectable() {
    if (allocates) {
      try (ProfilerLease unused = ProfilerLease.open(EVERY_ALLOCATION)) {
        check();
      }
    } else {
      check();
    }
    return this;
  }

  private void check() {
    WeakReference<?> reference;
    try {
      reference = actual.call();
    } catch (Exception e) {
      throw Failures.rethrow(e);
    }
    for (int i = 0; i < COLLECTIONS && !reference.refersTo(null); i++) {
      Collector.collect();
    }
    if (reference.refersTo(null)) {
      return;
    }
    LeakProfiler.Trace trace;
    try (ProfilerLease unused = ProfilerLease.open(HARDLY_ANY)) {
      trace = LeakProfiler.trace(reference);
    }
    Object survivor = reference.get();
    if (survivor != null) {
      failWithMessage(
          "%nExpecting a %s to be collectable, but it is still reachable:%nheld by      %s%nmade at      %s",
          Ink.inert(survivor.getClass().getTypeName()),
          lines(
              trace.rootPath(),
              INDENT + "-> ",
              "no path was found; it may be a local variable of another thread, or a JNI handle"),
          lines(
              Scaffolding.strip(trace.stack()).stream().limit(FRAMES_SHOWN).toList(),
              INDENT,
              "its allocation was not sampled; assertThatResultOf samples it"));
    }
  }

  private static String lines(List<String> lines, String separator, String otherwise) {
    return lines.isEmpty()
        ? otherwise
        : lines.stream().map(Ink::inert).collect(Collectors.joining(separator));
  }
}
