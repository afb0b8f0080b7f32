package dev.linger.agent.chains;

import dev.linger.agent.chains.objects.Headers;
import dev.linger.agent.host.SplitMix;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Tracked;
import dev.linger.agent.sampling.WatchedObject;
import dev.linger.events.RootPath;
import dev.linger.events.heap.walk.PathBuilder;
import dev.linger.events.heap.walk.PathTrie;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The objects that a search looks for, and the shapes by which it has reached each. */
final class Targets {
  private static final int MOST_TRIES = 16;

  private final List<Tracked> samples;
  private final @Nullable WatchedObject[] objects;
  private final Headers headers;
  private final byte[] tries;
  private final int[] table;
  private final int[] hashes;
  private final int[] first;
  private final int[] second;
  private final BitSet doubtful = new BitSet();
  private final Set<Integer> typeHashes = new HashSet<>();
  private int found;
  private int sought;
  private Trust trust = Trust.FULL;

  /** What a path that is found now shows. */
  enum Trust {
    FULL,
    /** The object is alive, but this is no second holder: the path is soft, or a finalizer's. */
    FIRST_PATH_ONLY,
    /** The root was there a while ago, and may be gone. */
    DOUBTFUL,
    NONE
  }

  /** Looks for the objects of samples, and for one extra object if there is one. */
  Targets(List<Tracked> samples, @Nullable WatchedObject extra, Headers headers) {
    this.samples = samples;
    this.headers = headers;
    objects = new WatchedObject[samples.size() + 1];
    for (int i = 0; i < samples.size(); i++) {
      objects[i] = samples.get(i).object();
    }
    objects[samples.size()] = extra;
    table = new int[Integer.highestOneBit(objects.length) * 4];
    tries = new byte[objects.length];
    hashes = new int[objects.length];
    first = new int[objects.length];
    second = new int[objects.length];
    Arrays.fill(first, PathTrie.NONE);
    Arrays.fill(second, PathTrie.NONE);
    for (int i = 0; i < objects.length; i++) {
      WatchedObject object = objects[i];
      if (object != null && object.typeHash() != 0) {
        typeHashes.add(object.typeHash());
        hashes[i] = object.hash();
        int slot = hashes[i] & (table.length - 1);
        while (table[slot] != 0) {
          slot = (slot + 1) & (table.length - 1);
        }
        table[slot] = i + 1;
        sought++;
      }
    }
  }

  boolean includeType(Object type) {
    return typeHashes.contains(System.identityHashCode(type));
  }

  void trust(Trust trust) {
    this.trust = trust;
  }

  int found() {
    return found;
  }

  boolean allFound() {
    return found == sought;
  }

  List<Tracked> unreached() {
    List<Tracked> unreached = new ArrayList<>();
    for (int i = 0; i < samples.size(); i++) {
      if (first[i] == PathTrie.NONE) {
        unreached.add(samples.get(i));
      }
    }
    return unreached;
  }

  /** Takes note if the object is a target. One object can own many native samples. */
  void check(Object object, PathTrie shapes, int parent, int edge, int type) {
    int hash = headers.hashOf(object);
    for (int slot = hash & (table.length - 1);
        hash != 0 && table[slot] != 0;
        slot = (slot + 1) & (table.length - 1)) {
      int index = table[slot] - 1;
      if (hashes[index] == hash
          && trust != Trust.NONE
          && Objects.requireNonNull(objects[index]).recognise(object)) {
        if (first[index] == PathTrie.NONE) {
          first[index] = shapes.extend(parent, edge, type);
          doubtful.set(index, trust == Trust.DOUBTFUL);
          found++;
        } else if (trust == Trust.FULL && tries[index] < MOST_TRIES) {
          offerSecond(index, shapes.extend(parent, edge, type), shapes);
        }
      }
    }
  }

  /** The path that parts from the first nearest to the root is likeliest another holder's. */
  private void offerSecond(int index, int other, PathTrie shapes) {
    tries[index]++;
    int nearer =
        second[index] == PathTrie.NONE
            ? 1
            : shapes.sharedDepth(first[index], second[index])
                - shapes.sharedDepth(first[index], other);
    // Ties are settled by chance, so that with three holders each is named by some samples.
    if (nearer > 0
        || (nearer == 0
            && SplitMix.uniform((long) hashes[index] + tries[index]) * tries[index] <= 1)) {
      second[index] = other;
    }
  }

  @Nullable RootPath pathToExtra(PathBuilder builder) {
    int shape = first[samples.size()];
    return shape == PathTrie.NONE ? null : builder.path(shape);
  }

  /** Turns the shapes that were found into paths. */
  Map<Tracked, Reachability.Paths> paths(PathBuilder builder) {
    Map<Tracked, Reachability.Paths> paths = new HashMap<>();
    for (int i = 0; i < samples.size(); i++) {
      if (first[i] != PathTrie.NONE) {
        paths.put(
            samples.get(i),
            new Reachability.Paths(
                builder.path(first[i]),
                second[i] == PathTrie.NONE ? null : builder.path(second[i]),
                !doubtful.get(i)));
      }
    }
    return paths;
  }
}
