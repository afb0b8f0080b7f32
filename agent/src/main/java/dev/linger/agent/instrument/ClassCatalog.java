package dev.linger.agent.instrument;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The reference fields of the classes that the transformer has seen, by class loader. The root
 * search needs them where it cannot ask the JVM, since reflection would load their types. It keeps
 * no loader alive.
 */
public final class ClassCatalog {
  public static final char STATIC = 'S';
  public static final char OBJECT = 'O';
  public static final char PRIMITIVE_ARRAY = 'P';

  private final Map<Key, Map<String, String>> loaders = new ConcurrentHashMap<>();
  private final ReferenceQueue<ClassLoader> collected = new ReferenceQueue<>();
  private final Map<String, String> boot = new ConcurrentHashMap<>();

  /** Compares by identity, since a loader's own {@code equals} is application code. */
  private static final class Key extends WeakReference<ClassLoader> {
    private final int hash;

    Key(ClassLoader loader, @Nullable ReferenceQueue<ClassLoader> queue) {
      super(loader, queue);
      hash = System.identityHashCode(loader);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return this == other || (other instanceof Key key && !refersTo(null) && key.refersTo(get()));
    }
  }

  /**
   * Takes note of a class file. The JVM refuses a redefinition that changes fields, but only after
   * the transformer has seen it, so a redefinition never replaces what is known.
   */
  public void add(@Nullable ClassLoader loader, String name, String fields, boolean loadedBefore) {
    Map<String, String> classes = loader == null ? boot : register(loader);
    String earlier = classes.putIfAbsent(name, fields);
    if (earlier != null && !loadedBefore && !fields.equals(earlier)) {
      // Two definitions of one name: one fails, and there is no telling which.
      classes.put(name, "");
    }
  }

  private Map<String, String> register(ClassLoader loader) {
    Map<String, String> known = loaders.get(new Key(loader, null));
    if (known != null) {
      return known;
    }
    for (Object key; (key = collected.poll()) != null; ) {
      loaders.remove(key);
    }
    Map<String, String> fresh = new ConcurrentHashMap<>(2);
    Map<String, String> raced = loaders.putIfAbsent(new Key(loader, collected), fresh);
    return raced == null ? fresh : raced;
  }

  /**
   * A class's own reference fields: for each a kind letter, its name and a slash. Null if the
   * transformer has not seen the class.
   */
  public @Nullable String fieldsOf(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    Map<String, String> classes = loader == null ? boot : loaders.get(new Key(loader, null));
    return classes == null ? null : classes.get(type.getName().replace('.', '/'));
  }
}
