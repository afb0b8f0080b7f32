package dev.linger.agent.sampling;

import dev.linger.agent.source.CapturedStack;
import dev.linger.agent.source.ThrowableStack;
import dev.linger.events.Category;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import java.lang.ref.WeakReference;
import java.util.List;

/** A sampled class. Its size is an estimate of its metaspace. */
final class ClassSample extends Tracked {
  final String name;
  final Lifetime lifetime;

  /** The identity hash of its loader. */
  final int loader;

  private final long nominalSize;
  String family = "";

  /** Whether it counts by itself, and not for its loader. */
  boolean counts;

  /** What keeps a class loaded. */
  enum Lifetime {
    /** It is in one of the JDK's own loaders. */
    JVM,
    LOADER,
    /** It is unloaded once nothing refers to it. */
    OWN
  }

  /** The stack of a class that was asked for by name starts where it was asked for. */
  private static final class DefiningStack implements CapturedStack {
    private final CapturedStack whole = ThrowableStack.capture();

    @Override
    public List<String> frames() {
      List<String> frames = whole.frames();
      for (int i = 0; i < frames.size(); i++) {
        if (Site.loadsByName(frames.get(i))) {
          return frames.subList(i, frames.size());
        }
      }
      return frames;
    }
  }

  /** Runs on the defining thread, and takes its stack. */
  ClassSample(
      Class<?> type, long nominalSize, double standsFor, long now, Lifetime lifetime, int loader) {
    super(
        Category.CLASSES,
        "",
        nominalSize,
        (double) nominalSize * standsFor,
        now,
        new DefiningStack());
    follow(new WeakReference<>(type), System.identityHashCode(type));
    this.name = type.getName();
    this.nominalSize = nominalSize;
    this.lifetime = lifetime;
    this.loader = loader;
  }

  void measure(double metaspacePerByte) {
    resize(Math.round((double) nominalSize * metaspacePerByte));
  }

  Sample toSample(Sample.Liveness liveness, long now) {
    return toSample(liveness, now, Particulars.offHeap(1, -1));
  }
}
