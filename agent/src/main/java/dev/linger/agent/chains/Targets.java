package dev.linger.agent.chains;

import dev.linger.agent.host.SplitMix;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Tracked;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The objects that a search looks for, and the shapes by which it has reached each. */
final class Targets {
  private static final int MOST_TRIES = 16;

  private final List<Tracked> samples;
  private final Headers headers;
  private final byte[] tries;
  private final int[] table;
  private final int[] hashes;
  private final int[] first;
  private final int[] second;
  private final BitSet doubtful = new BitSet();
  private final Set<Class<?>> types = Collections.newSetFromMap(new IdentityHashMap<>());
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

  Targets(List<Tracked> samples, Headers headers) {
    this.samples = samples;
    this.headers = headers;
    table = new int[Integer.highestOneBit(samples.size() + 1) * 4];
    tries = new byte[samples.size()];
    hashes = new int[samples.size()];
    first = new int[samples.size()];
    second = new int[samples.size()];
    Arrays.fill(first, PathTrie.NONE);
    Arrays.fill(second, PathTrie.NONE);
    for (int i = 0; i < samples.size(); i++) {
      Class<?> type = samples.get(i).referentType();
      if (type != null) {
        types.add(type);
        hashes[i] = samples.get(i).hash();
        int slot = hashes[i] & (table.length - 1);
        while (table[slot] != 0) {
          slot = (slot + 1) & (table.length - 1);
        }
        table[slot] = i + 1;
        sought++;
      }
    }
  }

  boolean includeType(Class<?> type) {
    return types.contains(type);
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
    for (int i = 0; i < first.length; i++) {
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
      if (hashes[index] == hash && trust != Trust.NONE && samples.get(index).refersTo(object)) {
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

  /** Turns the shapes that were found into paths. */
  Map<Tracked, Reachability.Paths> paths(PathBuilder maker) {
    Map<Tracked, Reachability.Paths> paths = new HashMap<>();
    for (int i = 0; i < samples.size(); i++) {
      if (first[i] != PathTrie.NONE) {
        paths.put(
            samples.get(i),
            new Reachability.Paths(
                maker.path(first[i]),
                second[i] == PathTrie.NONE ? null : maker.path(second[i]),
                !doubtful.get(i)));
      }
    }
    return paths;
  }
}
