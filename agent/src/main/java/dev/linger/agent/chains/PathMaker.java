package dev.linger.agent.chains;

import dev.linger.events.RootPath;
import dev.linger.events.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes shapes out as paths, sharing the equal ones and their steps. */
final class PathMaker {
  /** Counts are kept exact only while small, so that paths from different searches are equal. */
  private static final int EXACT = 16;

  private final Shapes shapes;
  private final Map<String, Long> instances;
  private final Map<Integer, RootPath> byShape = new HashMap<>();
  private final Map<Step, Step> steps = new HashMap<>();
  private final Map<RootPath, RootPath> paths = new HashMap<>();

  PathMaker(Shapes shapes, Map<String, Long> instances) {
    this.shapes = shapes;
    this.instances = instances;
  }

  RootPath path(int shape, boolean soft) {
    return byShape.computeIfAbsent(
        soft ? ~shape : shape, key -> paths.computeIfAbsent(make(shape, soft), path -> path));
  }

  private RootPath make(int end, boolean soft) {
    Deque<Step> chain = new ArrayDeque<>();
    for (int shape = end; shape != Shapes.NONE; shape = shapes.parent(shape)) {
      Edge edge = shapes.edge(shape);
      RootPath.Kind root = edge.root();
      if (root != null) {
        return new RootPath(root, edge.name(), soft, List.copyOf(chain));
      }
      Layout from = edge.from();
      long count = from == null ? 1 : instances.getOrDefault(Layouts.nameOf(from.type), 1L);
      Step step =
          new Step(
              Layouts.nameOf(edge.owner()),
              edge.name(),
              edge.role(),
              count <= EXACT ? count : Long.highestOneBit(count),
              shapes.isRepeated(shape));
      chain.addFirst(steps.computeIfAbsent(step, same -> same));
    }
    return new RootPath(RootPath.Kind.STATIC, "", soft, List.copyOf(chain));
  }
}
