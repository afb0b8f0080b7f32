package dev.linger.agent.instrument;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What the transformer has seen, by class loader. The root search needs each class's reference
 * fields, and reflection would load their types. It keeps no loader alive.
 */
public final class ClassCatalog {
  public static final char STATIC = 'S';
  public static final char OBJECT = 'O';
  public static final char PRIMITIVE_ARRAY = 'P';

  private final ConcurrentHashMap<Key, Loader> loaders = new ConcurrentHashMap<>();
  private final ReferenceQueue<ClassLoader> collected = new ReferenceQueue<>();
  private final Loader boot = new Loader();
  private final AtomicLong definedBytes = new AtomicLong();
  private volatile @Nullable Listener listener;

  /** Hears of each class loader as it defines its first class. */
  public interface Listener {
    void firstClass(ClassLoader loader, Loader classes);
  }

  /** One loader's classes. */
  public static final class Loader {
    private final ConcurrentHashMap<String, String> fields = new ConcurrentHashMap<>(2);
    private final AtomicLong bytes = new AtomicLong();

    public int classes() {
      return fields.size();
    }

    /** The size of the class files that it has defined since the agent was loaded. */
    public long bytes() {
      return bytes.get();
    }
  }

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

  public void listen(@Nullable Listener listener) {
    this.listener = listener;
  }

  void add(
      @Nullable ClassLoader loader, String name, String fields, int size, boolean loadedBefore) {
    Loader classes = loader == null ? boot : register(loader, loadedBefore);
    String earlier = classes.fields.put(name, fields);
    if (loadedBefore) {
      addUnattributed(size);
    } else if (earlier == null) {
      classes.bytes.addAndGet(size);
      definedBytes.addAndGet(size);
    } else if (!fields.equals(earlier)) {
      // Two definitions of one name: one fails, and there is no telling which.
      classes.fields.put(name, "");
    }
  }

  /** Counts a class file that takes metaspace, but not on behalf of an application's loader. */
  void addUnattributed(int size) {
    definedBytes.addAndGet(size);
  }

  private Loader register(ClassLoader loader, boolean loadedBefore) {
    Loader known = loaders.get(new Key(loader, null));
    if (known != null) {
      return known;
    }
    forgetCollected();
    Loader fresh = new Loader();
    Loader raced = loaders.putIfAbsent(new Key(loader, collected), fresh);
    Listener current = listener;
    if (raced == null && current != null && !loadedBefore) {
      current.firstClass(loader, fresh);
    }
    return raced == null ? fresh : raced;
  }

  private void forgetCollected() {
    for (Object key; (key = collected.poll()) != null; ) {
      Loader gone = loaders.remove(key);
      if (gone != null) {
        definedBytes.addAndGet(-gone.bytes());
      }
    }
  }

  /** The size of the class files defined since the agent was loaded, less those unloaded. */
  public long definedBytes() {
    forgetCollected();
    return definedBytes.get();
  }

  /**
   * A class's own reference fields: for each a kind letter, its name and a slash. Null if the
   * transformer has not seen the class.
   */
  public @Nullable String fieldsOf(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    Loader classes = loader == null ? boot : loaders.get(new Key(loader, null));
    return classes == null ? null : classes.fields.get(type.getName().replace('.', '/'));
  }
}
