package dev.linger.events.heap.walk;

import dev.linger.events.RootPath;
import dev.linger.events.Step;
import dev.linger.events.heap.Longs;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes shapes out as paths once a walk has ended, sharing the equal ones and their steps. */
public final class PathBuilder {
  /** Counts are kept exact only while small, so that paths from different searches are equal. */
  private static final int EXACT = 16;

  private final PathTrie shapes;
  private final Edges edges;
  private final Longs objectsByType;
  private final Map<Integer, RootPath> byShape = new HashMap<>();
  private final Map<Integer, Step> namesByEdge = new HashMap<>();
  private final Map<Step, Step> steps = new HashMap<>();
  private final Map<RootPath, RootPath> paths = new HashMap<>();

  public PathBuilder(SearchTables tables) {
    shapes = tables.shapes();
    edges = tables.edges();
    objectsByType = tables.arena().table(tables.types().count());
    for (int shape = 0; shape < shapes.count(); shape++) {
      objectsByType.add(shapes.type(shape), shapes.objects(shape));
    }
  }

  /** How many objects have the field by which a shape is reached. */
  public long instances(int shape) {
    Step.Role role = edges.role(shapes.edge(shape));
    if (role == Step.Role.THREAD_LOCAL || shapes.parent(shape) == PathTrie.NONE) {
      return 1;
    }
    // A static field exists once for each copy of its class.
    return Math.max(
        1,
        role == Step.Role.STATIC
            ? shapes.objects(shape)
            : objectsByType.get(shapes.type(shapes.parent(shape))));
  }

  public RootPath path(int shape) {
    RootPath path = byShape.get(shape);
    if (path == null) {
      path = intern(paths, make(shape));
      byShape.put(shape, path);
    }
    return path;
  }

  private RootPath make(int end) {
    boolean soft = shapes.has(end, PathTrie.SOFT);
    Deque<Step> chain = new ArrayDeque<>();
    for (int shape = end; shape != PathTrie.NONE; shape = shapes.parent(shape)) {
      Edges.Root root = edges.asRoot(shapes.edge(shape));
      if (root != null) {
        return new RootPath(root.kind(), root.description(), soft, List.copyOf(chain));
      }
      chain.addFirst(intern(steps, step(shape)));
    }
    return new RootPath(RootPath.Kind.STATIC, "", soft, List.copyOf(chain));
  }

  private Step step(int shape) {
    int edge = shapes.edge(shape);
    Step named = namesByEdge.get(edge);
    if (named == null) {
      named = edges.step(edge, 1, /* repeated= */ false);
      namesByEdge.put(edge, named);
    }
    long count = instances(shape);
    return new Step(
        named.owner(),
        named.field(),
        named.role(),
        count <= EXACT ? count : Long.highestOneBit(count),
        shapes.has(shape, PathTrie.REPEATED));
  }

  private static <T> T intern(Map<T, T> known, T value) {
    T earlier = known.putIfAbsent(value, value);
    return earlier == null ? value : earlier;
  }
}
