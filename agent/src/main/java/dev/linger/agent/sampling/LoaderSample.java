package dev.linger.agent.sampling;

import dev.linger.agent.source.ThrowableStack;
import dev.linger.events.Category;
import dev.linger.events.Sample;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A sampled class loader. Its size is the metaspace of the classes that it has defined. */
final class LoaderSample extends Tracked {
  /** The smallest chunk that a loader gets, and the JVM's own record of it. */
  private static final long EMPTY_SIZE = 1024;

  private final int hash;
  private final AtomicInteger classes = new AtomicInteger();
  private final AtomicLong nominalSize = new AtomicLong();

  /** Runs on the thread that defines the loader's first class, and takes its stack. */
  LoaderSample(ClassLoader loader, double standsFor, long now) {
    super(
        Category.CLASS_LOADER,
        loader.getClass().getName(),
        EMPTY_SIZE,
        EMPTY_SIZE * standsFor,
        now,
        ThrowableStack.capture());
    hash = System.identityHashCode(loader);
    follow(new WeakReference<>(loader), hash);
  }

  /** The loader's identity hash. */
  int hash() {
    return hash;
  }

  /** Counts a class with its nominal size. Any thread may call this. */
  void defined(long size) {
    classes.incrementAndGet();
    nominalSize.addAndGet(size);
  }

  /** Brings its size up to date, less the bytes of those classes that count by themselves. */
  void measure(double metaspacePerByte, double countedApart) {
    double own = (double) nominalSize.get() * metaspacePerByte - countedApart;
    resize(EMPTY_SIZE + Math.round(Math.max(0, own)));
  }

  Sample toSample(long now) {
    return toSample(liveness(), now, Particulars.offHeap(1, classes.get()));
  }
}
