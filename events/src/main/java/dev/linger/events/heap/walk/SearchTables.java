package dev.linger.events.heap.walk;

import dev.linger.events.heap.Arena;
import dev.linger.events.heap.Heap;
import java.util.Set;

/** What one search learns about classes and paths. None of it outlives the search. */
public record SearchTables(
    Arena arena, Heap heap, Types types, Edges edges, Layouts layouts, PathTrie shapes) {

  /**
   * The edges with the holders' names in {@code cut} are followed only when the walk is told to.
   */
  public static SearchTables of(Arena arena, Heap heap, Set<String> cut) {
    Types types = new Types();
    Edges edges = new Edges(arena, types, cut);
    return new SearchTables(
        arena, heap, types, edges, new Layouts(heap, types, edges), new PathTrie(arena, edges));
  }
}
