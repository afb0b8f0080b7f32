package dev.linger.events.heap.walk;

import dev.linger.events.heap.HeapClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers classes for one search. The copies of a class in many loaders share a number. */
public final class Types {
  static final int BITS = 20;

  private final List<HeapClass> classes = new ArrayList<>();
  private final Map<String, Integer> byName = new HashMap<>();

  /** Gives a number. A permanent class gets a new one each time, so the caller has to keep it. */
  int add(HeapClass type) {
    if (!type.isPermanent()) {
      Integer known = byName.putIfAbsent(type.name(), classes.size());
      if (known != null) {
        return known;
      }
    }
    if (classes.size() == 1 << BITS) {
      throw new OutOfMemoryError("the search has met too many classes");
    }
    classes.add(type);
    return classes.size() - 1;
  }

  public int count() {
    return classes.size();
  }

  public HeapClass get(int id) {
    return classes.get(id);
  }

  public String name(int id) {
    return classes.get(id).name();
  }
}
