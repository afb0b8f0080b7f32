package dev.linger.agent.chains;

import java.util.Set;
import java.util.function.Predicate;

/** What one search learns about classes and paths. None of it outlives the search. */
record SearchTables(
    SearchArena arena,
    HeapAccess heap,
    Types types,
    Edges edges,
    Layouts layouts,
    PathTrie shapes) {

  static SearchTables of(
      SearchArena arena, HeapAccess heap, Set<String> cut, Predicate<Class<?>> wanted) {
    Types types = new Types();
    Edges edges = new Edges(arena, types, heap.fields(), cut);
    Layouts layouts = new Layouts(heap.fields(), types, edges, wanted);
    return new SearchTables(arena, heap, types, edges, layouts, new PathTrie(arena, edges));
  }

  FieldOffsets fields() {
    return heap.fields();
  }

  Sizes sizes() {
    return heap.sizes();
  }

  Marks newMarks() {
    return new Marks(arena, heap.addresses()::of, heap.sizes().smallest());
  }
}
