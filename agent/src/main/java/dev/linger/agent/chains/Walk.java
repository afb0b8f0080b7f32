package dev.linger.agent.chains;

import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.sampling.Dice;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * One walk over the heap, in three rounds: from statics, threads and the built-in loaders; then
 * from local variables; then through soft references. Other classes are reached only from an object
 * or a loader, so a leaked loader's path names what pins it and not its own statics.
 */
final class Walk {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final int SLICE = 256;
  private static final int SHAPES_PER_SCAN = 4096;

  private final Layouts layouts;
  private final Shapes shapes;
  private final Frontier frontier;
  private final Frontier softReferences;
  private final VisitedSet visited;
  private final Targets targets;
  private final AtomicLong deadline;
  private Layout latest;
  private boolean softly;
  private long scanned;
  private Run.Search outcome = Run.Search.COMPLETE;
  private boolean lostSoftReferences;

  Walk(
      Layouts layouts,
      Shapes shapes,
      Frontier frontier,
      Frontier softReferences,
      VisitedSet visited,
      Targets targets,
      AtomicLong deadline) {
    this.layouts = layouts;
    this.shapes = shapes;
    this.frontier = frontier;
    this.softReferences = softReferences;
    this.visited = visited;
    this.targets = targets;
    this.deadline = deadline;
    this.latest = layouts.of(Object.class);
  }

  long scanned() {
    return scanned;
  }

  Run.Search run(Class<?>[] classes, Supplier<List<LocalProbes.Root>> locals) {
    List<Class<?>> roots = new ArrayList<>();
    for (Class<?> type : classes) {
      if (!type.isArray() && layouts.isPermanent(type.getClassLoader())) {
        roots.add(type);
      }
    }
    // Of two equally short paths the first wins, and the application's own says more.
    roots.sort(
        Comparator.comparing((Class<?> type) -> type.getClassLoader() == null)
            .thenComparing(Class::getName));
    for (Thread thread : ProfilerThread.liveThreads()) {
      offerRoot(thread, RootPath.Kind.THREAD, "thread \"" + thread.getName() + "\"");
    }
    for (ClassLoader loader = ClassLoader.getSystemClassLoader();
        loader != null;
        loader = loader.getParent()) {
      offerRoot(loader, RootPath.Kind.CLASS_LOADER, "class loader " + loader.getClass().getName());
    }
    int inClass =
        shapes.extend(
            Shapes.NONE, layouts.root(RootPath.Kind.CLASS_LOADER, "a class of a built-in loader"));
    for (Class<?> type : roots) {
      if (!makeRoom(inClass)) {
        return outcome;
      }
      scanStatics(type, Shapes.NONE);
      scanFields(type, layoutOf(type), inClass);
      if (shapes.freeCount() < 2 * SHAPES_PER_SCAN) {
        drain(inClass);
      }
    }
    drain(Shapes.NONE);
    if (outcome == Run.Search.COMPLETE && !targets.allFound()) {
      locals
          .get()
          .forEach(local -> offerRoot(local.value(), RootPath.Kind.LOCAL, local.description()));
      drain(Shapes.NONE);
    }
    softly = true;
    while (outcome == Run.Search.COMPLETE && !targets.allFound() && !softReferences.isEmpty()) {
      Object reference = softReferences.take();
      Edge edge = Objects.requireNonNull(layoutOf(reference).softly);
      offer(UNSAFE.getReference(reference, edge.offset()), softReferences.shape(), edge);
      drain(Shapes.NONE);
    }
    boolean lost = (visited.owes() || lostSoftReferences) && !targets.allFound();
    return outcome == Run.Search.COMPLETE && lost ? Run.Search.OUT_OF_SPACE : outcome;
  }

  private void offerRoot(Object object, RootPath.Kind kind, String description) {
    offer(object, Shapes.NONE, layouts.root(kind, description));
  }

  private void drain(int held) {
    while (!frontier.isEmpty() && makeRoom(held)) {
      Object object = frontier.take();
      int shape = frontier.shape();
      int cursor = frontier.cursor();
      Layout layout = layoutOf(object);
      if (layout.elements != null) {
        scanElements((Object[]) object, layout.elements, shape, cursor);
      } else {
        if (object instanceof Class<?> type) {
          scanStatics(type, shape);
        }
        scanFields(object, layout, shape);
      }
    }
  }

  /** Whether the walk may go on. */
  private boolean makeRoom(int held) {
    if ((scanned++ & 255) == 0 && System.nanoTime() - deadline.get() > 0) {
      outcome = Run.Search.OUT_OF_TIME;
    } else if (visited.isNearlyFull()) {
      outcome = Run.Search.OUT_OF_SPACE;
    } else if (shapes.freeCount() < SHAPES_PER_SCAN && outcome == Run.Search.COMPLETE) {
      shapes.mark(held);
      frontier.forEachShape(shapes::mark);
      softReferences.forEachShape(shapes::mark);
      targets.forEachShape(shapes::mark);
      shapes.sweep();
      outcome = shapes.freeCount() < 2 * SHAPES_PER_SCAN ? Run.Search.OUT_OF_SPACE : outcome;
    }
    return outcome == Run.Search.COMPLETE;
  }

  private void scanElements(Object[] array, Edge edge, int shape, int from) {
    int to = Math.min(array.length - from, SLICE) + from;
    if (to < array.length) {
      frontier.add(array, shape, to);
    }
    for (int i = from; i < to; i++) {
      offer(array[i], shape, edge);
    }
  }

  private void scanStatics(Class<?> type, int shape) {
    for (Edge edge : layouts.statics(type)) {
      offer(UNSAFE.getReference(type, edge.offset()), shape, edge);
    }
  }

  private void scanFields(Object object, Layout layout, int shape) {
    // The next link of a list goes in first, so as a stack the frontier finishes each item before
    // it.
    for (Edge edge : layout.fields) {
      Object child = UNSAFE.getReference(object, edge.offset());
      if (child != null && child.getClass() == layout.type) {
        offer(child, shape, edge);
      }
    }
    for (Edge edge : layout.fields) {
      Object child = UNSAFE.getReference(object, edge.offset());
      if (child != null && child.getClass() != layout.type) {
        offer(child, shape, edge);
      }
    }
    if (layout.softly != null && !((Reference<?>) object).refersTo(null)) {
      if (softly) {
        offer(UNSAFE.getReference(object, layout.softly.offset()), shape, layout.softly);
      } else if (softReferences.isFull()) {
        lostSoftReferences = true;
      } else {
        softReferences.add(object, shape, 0);
      }
    }
  }

  private void offer(@Nullable Object object, int parent, Edge edge) {
    if (object == null) {
      return;
    }
    Layout layout = layoutOf(object);
    if (layout.wanted) {
      targets.check(object, shapes, parent, edge, softly);
    }
    if (layout.pinsLoader && !layout.classVisited) {
      offer(layout.type, shapes.extend(parent, edge), layouts.toClass(layout));
    }
    if (object instanceof Class<?> type) {
      // Identity hashes of archived classes can be equal, so classes are marked exactly.
      if (!layouts.isPermanent(type.getClassLoader())
          && !frontier.isFull()
          && !layouts.of(type).classVisited) {
        layouts.of(type).classVisited = true;
        frontier.add(type, shapes.extend(parent, edge), 0);
      }
    } else if (layout.shallow) {
      layout.instances++;
      if (layout.fields.length > 0) {
        scanFields(object, layout, shapes.extend(parent, edge));
      }
    } else if (visited.visit(key(object, layout), !frontier.isFull())) {
      layout.instances++;
      frontier.add(object, shapes.extend(parent, edge), 0);
    }
  }

  /**
   * An identity hash has 31 bits, so millions of objects collide, and one collision cuts a list.
   * The hash of the first child tells them apart. If that changes, the object is merely met twice.
   */
  private static long key(Object object, Layout layout) {
    Object child = null;
    long key = System.identityHashCode(object) + layout.salt;
    if (object instanceof Object[] array) {
      key += (long) array.length << 40;
      child = array.length == 0 ? null : array[0];
    }
    for (int i = 0; child == null && i < layout.fields.length; i++) {
      child = UNSAFE.getReference(object, layout.fields[i].offset());
    }
    return Dice.mix(Dice.mix(key) + System.identityHashCode(child));
  }

  private Layout layoutOf(Object object) {
    if (latest.type != object.getClass()) {
      latest = layouts.of(object.getClass());
    }
    return latest;
  }
}
