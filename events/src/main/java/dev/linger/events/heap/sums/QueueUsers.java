package dev.linger.events.heap.sums;

import dev.linger.events.Step;
import dev.linger.events.ThreadSet;
import dev.linger.events.heap.HeapClass;
import dev.linger.events.heap.Threads;
import dev.linger.events.heap.walk.PathBuilder;
import dev.linger.events.heap.walk.PathTrie;
import dev.linger.events.heap.walk.SearchTables;
import dev.linger.events.verdict.common.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the threads that should take from the queue that has most of a holder's memory. Those are
 * in the code of the queue's owner, or of an object just above it. Where there are many such
 * objects, only the thread that has the right one in a local variable counts.
 */
final class QueueUsers {
  /** How many references above a queue its owner may be, as with an actor and its mailbox. */
  private static final int FARTHEST_OWNER = 3;

  /** The JVM lists the locals of so many threads separately. */
  private static final int MOST_CANDIDATES = 64;

  /** A smaller backlog is not worth the pause that this takes. */
  private static final long LEAST_FOR_A_PAUSE = 2 << 20;

  private final SearchTables tables;
  private final PathTrie shapes;
  private final Subtrees subtrees;
  private final PathBuilder paths;
  private final List<Threads.Entry> threads;
  private final Threads dump;
  private boolean paused;

  /** Some threads, and what ties them to a holder. */
  record Found(ThreadSet.Relation relation, List<Threads.Entry> threads) {}

  QueueUsers(
      SearchTables tables,
      Subtrees subtrees,
      PathBuilder paths,
      Threads dump,
      List<Threads.Entry> threads) {
    this.dump = dump;
    this.tables = tables;
    this.subtrees = subtrees;
    this.paths = paths;
    this.threads = threads;
    shapes = tables.shapes();
  }

  /** Takes the index of a large holder. Only the first that needs a pause gets one. */
  Optional<Found> of(int holder) {
    List<Threads.Entry> candidates = new ArrayList<>();
    Map<Long, String> owners = new HashMap<>();
    int shape = subtrees.queueShape(holder);
    for (int i = 0;
        i < FARTHEST_OWNER && shape != PathTrie.NONE;
        i++, shape = shapes.parent(shape)) {
      int edge = shapes.edge(shape);
      if (tables.edges().isField(edge)) {
        String owner = tables.types().name(tables.edges().owner(edge));
        List<Threads.Entry> inCode = inCodeOf(owner);
        if (!isAlone(shape) && subtrees.largest(shape) > 0) {
          owners.put(subtrees.ownerOfLargest(shape), owner);
          candidates.addAll(inCode);
        } else if (isAlone(shape) && candidates.isEmpty() && !inCode.isEmpty()) {
          return Optional.of(new Found(ThreadSet.Relation.IN_CODE, inCode));
        }
      }
    }
    if (candidates.isEmpty()
        || paused
        || subtrees.largest(subtrees.queueShape(holder)) < LEAST_FOR_A_PAUSE) {
      return Optional.empty();
    }
    paused = true;
    return Optional.of(new Found(ThreadSet.Relation.USER, usersOf(owners, rarest(candidates))));
  }

  /** Whether only one object has this field. An inherited one may be in other classes too. */
  private boolean isAlone(int shape) {
    int edge = shapes.edge(shape);
    return paths.instances(shape) == 1
        && (tables.edges().role(edge) == Step.Role.STATIC
            || (tables.edges().role(edge) == Step.Role.FIELD
                && tables.edges().owner(edge) == shapes.type(shapes.parent(shape))));
  }

  private List<Threads.Entry> inCodeOf(String type) {
    List<Threads.Entry> found = new ArrayList<>(threads);
    found.removeIf(thread -> !Lists.any(thread.stack(), frame -> isIn(frame, type)));
    return found;
  }

  private static boolean isIn(String frame, String type) {
    return frame.startsWith(type)
        && (frame.startsWith(".", type.length()) || frame.startsWith("$", type.length()));
  }

  /** Idle consumers all wait in one place, and a stuck one in another. */
  private static List<Threads.Entry> rarest(List<Threads.Entry> candidates) {
    Map<List<String>, Integer> alike = new HashMap<>();
    candidates.forEach(
        thread -> alike.put(thread.stack(), alike.getOrDefault(thread.stack(), 0) + 1));
    candidates.sort(Comparator.comparingLong(thread -> alike.getOrDefault(thread.stack(), 0)));
    return candidates.subList(0, Math.min(MOST_CANDIDATES, candidates.size()));
  }

  /** An owner is known by its address, so one that a collection has moved since is missed. */
  @SuppressWarnings("ReferenceEquality")
  private List<Threads.Entry> usersOf(Map<Long, String> owners, List<Threads.Entry> candidates) {
    List<Threads.Entry> users = new ArrayList<>();
    dump.visitLocals(
        candidates,
        (thread, value) -> {
          String owner = owners.get(tables.heap().address(value));
          if (owner != null
              && isA(value, owner)
              && !Lists.any(users, user -> user.thread() == thread.thread())) {
            users.add(thread);
          }
        });
    return users;
  }

  private boolean isA(Object value, String name) {
    HeapClass type = tables.heap().describe(tables.heap().classOf(value));
    while (type != null && !type.name().equals(name)) {
      type = type.parent();
    }
    return type != null;
  }
}
