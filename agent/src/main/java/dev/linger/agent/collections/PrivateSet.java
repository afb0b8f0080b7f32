package dev.linger.agent.collections;

import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;

/** Takes the place of {@code HashSet} and {@code LinkedHashSet}, and is a map's set of keys. */
public final class PrivateSet<E> extends AbstractSet<E> {
  private final PrivateMap<E, ?> map;
  private final boolean ownsMap;

  public PrivateSet() {
    map = new PrivateMap<>();
    ownsMap = true;
  }

  public PrivateSet(Collection<? extends E> elements) {
    this();
    addAll(elements);
  }

  PrivateSet(PrivateMap<E, ?> map) {
    this.map = map;
    ownsMap = false;
  }

  @Override
  public int size() {
    return map.size();
  }

  @Override
  public boolean contains(Object element) {
    return map.containsKey(element);
  }

  @Override
  @SuppressWarnings("unchecked")
  public boolean add(E element) {
    if (!ownsMap) {
      throw new UnsupportedOperationException("a key needs a value");
    }
    return ((PrivateMap<E, Object>) map).put(element, this) == null;
  }

  @Override
  public boolean remove(Object element) {
    int before = size();
    map.remove(element);
    return size() < before;
  }

  @Override
  public Iterator<E> iterator() {
    Iterator<? extends Map.Entry<E, ?>> entries = map.entrySet().iterator();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return entries.hasNext();
      }

      @Override
      public E next() {
        return entries.next().getKey();
      }

      @Override
      public void remove() {
        entries.remove();
      }
    };
  }
}
