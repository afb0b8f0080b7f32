package dev.linger.agent.chains;

import dev.linger.events.Holder;
import dev.linger.events.heap.Heap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The fields that a search has met which refer to the largest of the collections that are few. */
final class CollectionFields {
  private static final int MOST = 1024;

  private final List<Met> met = new ArrayList<>();
  private long fewestEntries = 1;

  private record Met(int shape, long entries, CollectionField field) {}

  void add(Heap heap, int shape, long entries, Object owner, int offset) {
    if (entries >= fewestEntries) {
      met.add(new Met(shape, entries, new CollectionField(heap, owner, offset)));
    }
    while (met.size() > MOST) {
      fewestEntries *= 2;
      met.removeIf(field -> field.entries < fewestEntries);
    }
  }

  /** By holder, for each holder whose entries are all in these fields. */
  Map<Holder, List<CollectionField>> byHolder(IntFunction<@Nullable Holder> holderOfCollection) {
    Map<Holder, List<CollectionField>> fields = new HashMap<>();
    Map<Holder, Long> entries = new HashMap<>();
    for (Met one : met) {
      Holder holder = holderOfCollection.apply(one.shape);
      if (holder != null) {
        fields.computeIfAbsent(holder, none -> new ArrayList<>()).add(one.field);
        entries.merge(holder, one.entries, Long::sum);
      }
    }
    fields.keySet().removeIf(holder -> entries.getOrDefault(holder, 0L) != holder.entries());
    return fields;
  }
}
