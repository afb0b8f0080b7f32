package dev.linger.agent.chains;

import dev.linger.agent.sampling.Census;
import dev.linger.agent.sampling.Dice;
import dev.linger.agent.sampling.Tracked;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The objects that a search looks for, and the shapes by which it has reached each. */
final class Targets {
  private static final int MOST_TRIES = 16;

  private final List<Tracked> samples;
  private final byte[] tries;
  private final int[] table;
  private final int[] first;
  private final int[] second;
  private final BitSet soft = new BitSet();
  private final Set<Class<?>> types = Collections.newSetFromMap(new IdentityHashMap<>());
  private int remaining;

  Targets(List<Tracked> samples) {
    this.samples = samples;
    table = new int[Integer.highestOneBit(samples.size() + 1) * 8];
    tries = new byte[samples.size()];
    first = new int[samples.size()];
    second = new int[samples.size()];
    Arrays.fill(first, Shapes.NONE);
    Arrays.fill(second, Shapes.NONE);
    for (int i = 0; i < samples.size(); i++) {
      WeakReference<Object> reference = samples.get(i).referent();
      // get keeps the object through a concurrent marking at worst, and saves hashing most leaves.
      Object object = reference == null ? null : reference.get();
      if (object != null) {
        types.add(object.getClass());
        int slot = samples.get(i).hash() & (table.length - 1);
        while (table[slot] != 0) {
          slot = (slot + 1) & (table.length - 1);
        }
        table[slot] = i + 1;
        remaining++;
      }
    }
  }

  boolean includeType(Class<?> type) {
    return types.contains(type);
  }

  boolean allFound() {
    return remaining == 0;
  }

  /** Takes note if the object is a target. One object can own many native samples. */
  void check(Object object, Shapes shapes, int parent, Edge edge, boolean softly) {
    int hash = System.identityHashCode(object);
    for (int slot = hash & (table.length - 1);
        table[slot] != 0;
        slot = (slot + 1) & (table.length - 1)) {
      int index = table[slot] - 1;
      Tracked sample = samples.get(index);
      if (sample.hash() == hash && Objects.requireNonNull(sample.referent()).refersTo(object)) {
        if (first[index] == Shapes.NONE) {
          first[index] = shapes.extend(parent, edge);
          soft.set(index, softly);
          remaining--;
        } else if (!softly && tries[index] < MOST_TRIES) {
          // The path that parts from the first nearest to the root is likeliest another holder's.
          tries[index]++;
          int other = shapes.extend(parent, edge);
          int nearer =
              second[index] == Shapes.NONE
                  ? 1
                  : shapes.sharedDepth(first[index], second[index])
                      - shapes.sharedDepth(first[index], other);
          // Ties are settled by chance, so that with three holders each is named by some samples.
          if (nearer > 0
              || (nearer == 0 && Dice.uniform((long) hash + tries[index]) * tries[index] <= 1)) {
            second[index] = other;
          }
        }
      }
    }
  }

  void forEachShape(IntConsumer action) {
    IntStream.concat(Arrays.stream(first), Arrays.stream(second)).forEach(action);
  }

  /** Turns the shapes that were found into paths. */
  Map<Tracked, Census.Paths> paths(Shapes shapes, Layouts layouts) {
    Set<String> names = new HashSet<>();
    forEachShape(
        end -> {
          for (int shape = end; shape != Shapes.NONE; shape = shapes.parent(shape)) {
            Layout from = shapes.edge(shape).from();
            if (from != null) {
              names.add(Layouts.nameOf(from.type));
            }
          }
        });
    PathMaker maker = new PathMaker(shapes, layouts.instancesByName(names));
    Map<Tracked, Census.Paths> paths = new HashMap<>();
    for (int i = 0; i < samples.size(); i++) {
      if (first[i] != Shapes.NONE) {
        paths.put(
            samples.get(i),
            new Census.Paths(
                maker.path(first[i], soft.get(i)),
                second[i] == Shapes.NONE ? null : maker.path(second[i], false)));
      }
    }
    return paths;
  }
}
