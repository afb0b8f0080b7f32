package dev.linger.programs.workloads;

import java.util.TreeMap;

/** Builds a small tree and drops it. Threads share nothing but the heap, and any profiler. */
final class SearchTree implements Operation {
  @Override
  public long run() {
    TreeMap<Integer, byte[]> tree = new TreeMap<>();
    for (int i = 0; i < 500; i++) {
      tree.put(i * 7919 % 1_000, new byte[16 + i % 128]);
    }
    return tree.lastEntry().getValue().length + (long) tree.size();
  }
}
