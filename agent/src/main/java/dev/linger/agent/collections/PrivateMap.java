package dev.linger.agent.collections;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of {@code HashMap} and {@code LinkedHashMap}. It keeps the order of insertion.
 */
public final class PrivateMap<K, V> extends AbstractMap<K, V> {
  private @Nullable Node<?, ?>[] buckets = new Node<?, ?>[4];
  private @Nullable Node<K, V> first;
  private @Nullable Node<K, V> last;
  private int size;
  private int changes;

  private static final class Node<K, V> extends SimpleEntry<K, V> {
    private static final long serialVersionUID = 1;

    final int hash;
    @Nullable Node<?, ?> inBucket;
    @Nullable Node<K, V> before;
    @Nullable Node<K, V> after;

    Node(K key, V value, int hash) {
      super(key, value);
      this.hash = hash;
    }
  }

  public PrivateMap() {}

  public PrivateMap(Map<? extends K, ? extends V> entries) {
    putAll(entries);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean containsKey(Object key) {
    return find(key, hash(key)) != null;
  }

  @Override
  public @Nullable V get(Object key) {
    Node<K, V> node = find(key, hash(key));
    return node == null ? null : node.getValue();
  }

  @Override
  public @Nullable V put(K key, V value) {
    int hash = hash(key);
    Node<K, V> known = find(key, hash);
    if (known != null) {
      return known.setValue(value);
    }
    // Both allocations come first, so that a full heap leaves the map as it was.
    Node<K, V> node = new Node<>(key, value, hash);
    if (size == buckets.length) {
      buckets = new Node<?, ?>[2 * size];
      for (Node<K, V> each = first; each != null; each = each.after) {
        addToBucket(each);
      }
    }
    addToBucket(node);
    link(last, node);
    link(node, null);
    size++;
    changes++;
    return null;
  }

  @Override
  public @Nullable V remove(Object key) {
    Node<K, V> node = find(key, hash(key));
    if (node == null) {
      return null;
    }
    unlink(node);
    return node.getValue();
  }

  @Override
  public Set<K> keySet() {
    return new PrivateSet<>(this);
  }

  @Override
  public Set<Entry<K, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return size;
      }

      @Override
      public Iterator<Entry<K, V>> iterator() {
        return new Entries();
      }
    };
  }

  private static int hash(@Nullable Object key) {
    int hash = PrivateMethods.hashCode(key);
    return hash ^ (hash >>> 16);
  }

  @SuppressWarnings("unchecked")
  private @Nullable Node<K, V> find(Object key, int hash) {
    Node<?, ?> node = buckets[hash & (buckets.length - 1)];
    while (node != null && !(node.hash == hash && PrivateMethods.equals(key, node.getKey()))) {
      node = node.inBucket;
    }
    return (Node<K, V>) node;
  }

  private void addToBucket(Node<K, V> node) {
    int index = node.hash & (buckets.length - 1);
    node.inBucket = buckets[index];
    buckets[index] = node;
  }

  private void link(@Nullable Node<K, V> before, @Nullable Node<K, V> after) {
    if (before == null) {
      first = after;
    } else {
      before.after = after;
    }
    if (after == null) {
      last = before;
    } else {
      after.before = before;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void unlink(Node<K, V> node) {
    int index = node.hash & (buckets.length - 1);
    Node<?, ?> previous = Objects.requireNonNull(buckets[index]);
    if (previous == node) {
      buckets[index] = node.inBucket;
    } else {
      while (previous.inBucket != node) {
        previous = Objects.requireNonNull(previous.inBucket);
      }
      previous.inBucket = node.inBucket;
    }
    link(node.before, node.after);
    size--;
    changes++;
  }

  private final class Entries implements Iterator<Entry<K, V>> {
    private @Nullable Node<K, V> next = first;
    private @Nullable Node<K, V> current;
    private int changesSeen = changes;

    @Override
    public boolean hasNext() {
      return next != null;
    }

    @Override
    public Entry<K, V> next() {
      if (changes != changesSeen) {
        throw new ConcurrentModificationException();
      }
      if (next == null) {
        throw new NoSuchElementException();
      }
      current = next;
      next = next.after;
      return current;
    }

    @Override
    public void remove() {
      unlink(Objects.requireNonNull(current));
      current = null;
      changesSeen = changes;
    }
  }
}
