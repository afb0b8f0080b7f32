package dev.linger.agent.chains;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers classes for one search. The copies of a class in many loaders share a number. */
final class Types {
  static final int BITS = 20;

  private final ClassLoader system = ClassLoader.getSystemClassLoader();
  private final ClassLoader platform = ClassLoader.getPlatformClassLoader();
  private final List<Class<?>> classes = new ArrayList<>();
  private final Map<String, Integer> byName = new HashMap<>();

  /** Whether a class lives as long as the JVM, which makes it a root. */
  boolean isPermanent(Class<?> type) {
    return isPermanent(type.getClassLoader());
  }

  private boolean isPermanent(@Nullable ClassLoader loader) {
    return loader == null || loader == system || loader == platform;
  }

  /** Gives a number. A permanent class gets a new one each time, so the caller has to keep it. */
  int add(Class<?> type) {
    if (!isPermanent(type)) {
      Integer known = byName.putIfAbsent(nameOf(type), classes.size());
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

  int count() {
    return classes.size();
  }

  Class<?> get(int id) {
    return classes.get(id);
  }

  String name(int id) {
    return nameOf(classes.get(id));
  }

  /** A class's name, without the address that makes each copy of a hidden one unique. */
  static String nameOf(Class<?> type) {
    String name = type.getTypeName();
    int slash = name.indexOf('/');
    return slash < 0 ? name : name.substring(0, slash);
  }
}
