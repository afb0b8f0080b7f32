package dev.linger.events.heap.sums;

import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.events.Step;
import dev.linger.events.ThreadSet;
import dev.linger.events.heap.RootNames;
import dev.linger.events.heap.Threads;
import dev.linger.events.heap.walk.Observations;
import dev.linger.events.heap.walk.PathBuilder;
import dev.linger.events.heap.walk.SearchTables;
import dev.linger.events.verdict.common.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Ties threads to the large holders, and notes the platform threads of which many are alike. */
final class ThreadSets {
  private static final int MOST_PER_HOLDER = 3;
  private static final int MOST_ALIKE = 16;

  /** Memory that lies more fields below a thread than this merely happens to be reached from it. */
  private static final int FARTHEST_FROM_THREAD = 3;

  private final SearchTables tables;
  private final HolderTotals totals;
  private final Subtrees subtrees;
  private final PathBuilder paths;
  private final Threads dump;

  private record Alike(String name, List<String> stack) {}

  ThreadSets(
      SearchTables tables,
      HolderTotals totals,
      Subtrees subtrees,
      PathBuilder paths,
      Threads dump) {
    this.dump = dump;
    this.tables = tables;
    this.totals = totals;
    this.subtrees = subtrees;
    this.paths = paths;
  }

  List<ThreadSet> all(Observations observed) {
    List<Threads.Entry> threads = dump.ofPlatform();
    QueueUsers queues = new QueueUsers(tables, subtrees, paths, dump, threads);
    List<ThreadSet> sets = new ArrayList<>();
    for (int i = 0; i < subtrees.large().size(); i++) {
      Holder holder = subtrees.large().get(i);
      QueueUsers.Found found =
          queues
              .of(i)
              .filter(users -> !users.threads().isEmpty())
              .orElseGet(
                  () ->
                      new QueueUsers.Found(ThreadSet.Relation.ROOT, roots(holder.path(), threads)));
      List<List<Threads.Entry>> groups = group(found.threads());
      groups.sort(Comparator.comparing(group -> group.get(0).activity()));
      for (List<Threads.Entry> group :
          groups.subList(0, Math.min(MOST_PER_HOLDER, groups.size()))) {
        sets.add(set(holder.name(), found.relation(), group, 0));
      }
    }
    List<List<Threads.Entry>> groups = group(threads);
    for (List<Threads.Entry> group : groups.subList(0, Math.min(MOST_ALIKE, groups.size()))) {
      if (group.size() > RootPath.FEW) {
        sets.add(
            set(RootPath.holderName(rootOf(group.get(0))), ThreadSet.Relation.ENTRY, group, 0));
      }
    }
    addVirtual(observed, sets);
    return sets;
  }

  private static String rootOf(Threads.Entry entry) {
    return RootNames.thread(entry.name());
  }

  /** The thread at which a path begins or, where it names a group, the threads of that. */
  private static List<Threads.Entry> roots(RootPath path, List<Threads.Entry> threads) {
    if (path.kind() == RootPath.Kind.FINALIZER) {
      return Lists.filter(
          threads,
          thread ->
              Lists.any(thread.stack(), frame -> frame.startsWith("java.lang.ref.Finalizer.")));
    }
    if (Lists.filter(path.steps(), Step::isNamed).size() > FARTHEST_FROM_THREAD
        || Lists.any(
            path.steps(),
            step -> step.role() == Step.Role.STATIC || step.owner().endsWith("ClassLoader"))
        || !path.root().endsWith("\"")) {
      return List.of();
    }
    return Lists.filter(
        threads,
        thread ->
            path.root().endsWith(rootOf(thread))
                || (path.root().contains("#")
                    && path.root().endsWith(RootPath.holderName(rootOf(thread)))));
  }

  private void addVirtual(Observations observed, List<ThreadSet> sets) {
    Map<String, List<Threads.Entry>> byHolder = new LinkedHashMap<>();
    for (Observations.VirtualThread sampled : observed.virtualThreads) {
      Object thread = sampled.thread().get();
      Threads.Entry entry = thread == null ? null : dump.ofVirtual(thread);
      if (entry != null && !entry.stack().isEmpty()) {
        String holder =
            tables.edges().holderName(tables.shapes().edge(totals.holderShape(sampled.shape())));
        byHolder.computeIfAbsent(holder, none -> new ArrayList<>()).add(entry);
      }
    }
    byHolder.forEach(
        (holder, entries) -> {
          for (List<Threads.Entry> group : group(entries)) {
            if (group.size() > RootPath.FEW) {
              sets.add(
                  set(holder, ThreadSet.Relation.ENTRY, group, observed.virtualThreadStride()));
            }
          }
        });
  }

  /** The largest group first. */
  private static List<List<Threads.Entry>> group(List<Threads.Entry> threads) {
    List<List<Threads.Entry>> groups =
        new ArrayList<>(
            Lists.group(
                    threads,
                    entry -> new Alike(RootPath.withoutNumbers(entry.name()), entry.stack()))
                .values());
    groups.sort(Comparator.comparingLong(group -> -group.size()));
    return groups;
  }

  /** The stride is how many virtual threads each stands for, or 0 for platform threads. */
  private static ThreadSet set(
      String holder, ThreadSet.Relation relation, List<Threads.Entry> group, long stride) {
    Threads.Entry first = group.get(0);
    String name = first.name();
    return new ThreadSet(
        holder,
        relation,
        group.size() > 1 ? RootPath.withoutNumbers(name) : name,
        stride > 0,
        group.size() * Math.max(1, stride),
        first.activity() != Threads.Activity.RUNS,
        first.stack());
  }
}
