package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Nested collections: each request listens on a reply topic of its own for a while. Unsubscribing
 * removes the listener but leaves the topic's empty branch in the tree. Modelled on
 * https://github.com/aws-greengrass/aws-greengrass-nucleus/issues/1670.
 */
public final class TopicTree {
  private static final int PER_STEP = 80;
  private static final int WAITING = 20 * PER_STEP;
  private static final Level ROOT = new Level();

  private static final class Level {
    final Map<String, Level> below = new HashMap<>();
    final Set<Integer> listeners = new HashSet<>();
  }

  private TopicTree() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int request = PER_STEP * step; request < PER_STEP * (step + 1); request++) {
            subscribe(request);
            int answered = request - WAITING;
            if (answered >= 0) {
              unsubscribe(ROOT, topic(answered), answered, !workload.leaks());
            }
          }
        });
  }

  private static List<String> topic(int request) {
    return List.of("site" + request % 7, "device" + request % 30, "request" + request, "reply");
  }

  private static void subscribe(int request) {
    Level level = ROOT;
    for (String name : topic(request)) {
      level = level.below.computeIfAbsent(name, absent -> new Level());
    }
    level.listeners.add(request);
  }

  private static void unsubscribe(Level level, List<String> topic, int request, boolean prune) {
    if (topic.isEmpty()) {
      level.listeners.remove(request);
      return;
    }
    Level next = level.below.get(topic.get(0));
    if (next != null) {
      unsubscribe(next, topic.subList(1, topic.size()), request, prune);
      if (prune && next.below.isEmpty() && next.listeners.isEmpty()) {
        level.below.remove(topic.get(0));
      }
    }
  }
}
