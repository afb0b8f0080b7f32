package dev.linger.agent.chains.roots;

import dev.linger.events.RootPath;
import dev.linger.events.heap.walk.Edges;
import dev.linger.events.heap.walk.PathTrie;
import dev.linger.events.heap.walk.SearchTables;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the locals of those threads hold that one pause was too short to list. */
public final class UnlistedLocals {
  /** Fewer threads than this do not stand for the others. */
  private static final int FEWEST_LISTED = 16;

  private UnlistedLocals() {}

  /**
   * Flags all that locals and JNI references lead to as unfinished. What most of a group's listed
   * threads have, and do not share, the others are taken to have too.
   *
   * @return by shape, how many times as much as was counted those others have
   */
  public static Map<Integer, Double> of(SearchTables tables, Map<String, RootList.Share> groups) {
    PathTrie shapes = tables.shapes();
    Map<Integer, RootList.Share> own = new HashMap<>();
    BitSet belowLocals = new BitSet();
    // A shape comes after its parent.
    for (int shape = 0; shape < shapes.count(); shape++) {
      Edges.Root root = tables.edges().asRoot(shapes.edge(shape));
      int parent = shapes.parent(shape);
      if (root == null
          ? parent != PathTrie.NONE && belowLocals.get(parent)
          : root.kind() == RootPath.Kind.LOCAL || root.kind() == RootPath.Kind.JNI) {
        belowLocals.set(shape);
        shapes.flag(shape, PathTrie.UNFINISHED);
        RootList.Share share = root == null ? own.get(parent) : groupOf(root, groups);
        if (share != null
            && share.listed() >= FEWEST_LISTED
            && 2 * shapes.objects(shape) >= share.listed()) {
          own.put(shape, share);
        }
      }
    }
    Map<Integer, Double> more = new HashMap<>();
    own.forEach((shape, share) -> more.put(shape, (double) share.threads() / share.listed() - 1));
    return more;
  }

  private static RootList.@Nullable Share groupOf(
      Edges.Root root, Map<String, RootList.Share> groups) {
    for (Map.Entry<String, RootList.Share> group : groups.entrySet()) {
      if (root.description().endsWith(group.getKey())) {
        return group.getValue();
      }
    }
    return null;
  }
}
