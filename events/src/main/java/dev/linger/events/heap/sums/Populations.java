package dev.linger.events.heap.sums;

import dev.linger.events.Emission;
import dev.linger.events.Population;
import dev.linger.events.heap.HeapClass;
import dev.linger.events.heap.walk.PathBuilder;
import dev.linger.events.heap.walk.PathTrie;
import dev.linger.events.heap.walk.SearchTables;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Lists the objects of some classes by the way in which a walk first reached them. */
public final class Populations {
  private static final int MOST = 50;

  private final SearchTables tables;
  private final PathTrie shapes;
  private final HolderTotals totals;
  private final Subtrees subtrees;
  private final PathBuilder paths;

  /** A type, a holder, and the last named field before the objects, or 0. */
  private record Way(int type, int holder, int field) {}

  private static final class Sum {
    int commonestShape = PathTrie.NONE;
    long objects;
    long bytes;
    long classes = Emission.UNKNOWN;
  }

  Populations(SearchTables tables, HolderTotals totals, Subtrees subtrees, PathBuilder paths) {
    this.tables = tables;
    this.totals = totals;
    this.subtrees = subtrees;
    this.paths = paths;
    shapes = tables.shapes();
  }

  /** The loaders that could be unloaded, by class and by holder, the most numerous first. */
  List<Population> ofLoaders() {
    Map<Way, Sum> sums = new HashMap<>();
    Map<Integer, Sum> byShape = new HashMap<>();
    for (int shape = 0; shape < shapes.count(); shape++) {
      HeapClass type = tables.types().get(shapes.type(shape));
      if (isOwnLoader(type)) {
        byShape.put(shape, add(sums, shape, 0, shapes.objects(shape), bytesBelow(shape)));
      } else if (shapes.has(shape, PathTrie.SIZED)) {
        Sum loaders = byShape.get(shapes.parent(shape));
        if (loaders != null
            && tables
                .edges()
                .holderName(shapes.edge(shape))
                .equals("java.lang.ClassLoader.classes")) {
          loaders.classes = Math.max(0, loaders.classes) + shapes.entries(shape);
        }
      }
    }
    return largest(sums, sum -> sum.objects);
  }

  /** Whether it is a class loader, and none of the JDK's built-in ones. */
  private static boolean isOwnLoader(HeapClass type) {
    return type.isA("java.lang.ClassLoader")
        && !type.name().startsWith("jdk.internal.loader.")
        && !type.name().startsWith("sun.misc.Launcher$");
  }

  /** Takes {@link Observations#directBuffers}. */
  List<Population> ofBuffers(Map<Integer, long[]> buffers) {
    Map<Way, Sum> sums = new HashMap<>();
    buffers.forEach((shape, counted) -> add(sums, shape, 0, counted[0], counted[1]));
    return largest(sums, sum -> sum.bytes);
  }

  /** The objects of the classes with a name, which may lack its package, the largest first. */
  List<Population> ofClass(String name) {
    BitSet wanted = new BitSet();
    for (int type = 0; !name.isEmpty() && type < tables.types().count(); type++) {
      wanted.set(type, isNamed(tables.types().name(type), name));
    }
    Map<Way, Sum> sums = new HashMap<>();
    for (int shape = 0; !wanted.isEmpty() && shape < shapes.count(); shape++) {
      if (wanted.get(shapes.type(shape))) {
        int named = shape;
        while (named != totals.holderShape(shape) && !tables.edges().isNamed(shapes.edge(named))) {
          named = shapes.parent(named);
        }
        add(
            sums,
            shape,
            totals.alike(shapes.edge(named)),
            shapes.objects(shape),
            bytesBelow(shape));
      }
    }
    return largest(sums, sum -> sum.bytes);
  }

  /** A nested class may be written with a dot or a dollar, as in source or in a stack trace. */
  public static boolean isNamed(String type, String name) {
    return "."
        .concat(type)
        .replace('$', '.')
        .endsWith(".".concat(name).replace('$', '.').replace('/', '.'));
  }

  private Sum add(Map<Way, Sum> sums, int shape, int field, long objects, long bytes) {
    Sum sum =
        sums.computeIfAbsent(
            new Way(shapes.type(shape), totals.keyOf(shape), field), way -> new Sum());
    if (sum.commonestShape == PathTrie.NONE
        || shapes.objects(shape) > shapes.objects(sum.commonestShape)) {
      sum.commonestShape = shape;
    }
    sum.objects += objects;
    sum.bytes += bytes;
    return sum;
  }

  /** Those below an object of the same class have been counted with that one. */
  private long bytesBelow(int shape) {
    int above = shapes.parent(shape);
    while (above != PathTrie.NONE && shapes.type(above) != shapes.type(shape)) {
      above = shapes.parent(above);
    }
    return above == PathTrie.NONE ? Math.max(shapes.bytes(shape), subtrees.allBytes(shape)) : 0;
  }

  private List<Population> largest(Map<Way, Sum> sums, ToLongFunction<Sum> size) {
    List<Sum> all = new ArrayList<>(sums.values());
    all.removeIf(sum -> sum.objects == 0);
    all.sort(Comparator.comparingLong(sum -> -size.applyAsLong(sum)));
    List<Population> populations = new ArrayList<>();
    for (Sum sum : all.subList(0, Math.min(MOST, all.size()))) {
      int shape = sum.commonestShape;
      populations.add(
          new Population(
              tables.types().name(shapes.type(shape)),
              tables.edges().holderName(shapes.edge(totals.holderShape(shape))),
              paths.path(shape),
              sum.objects,
              sum.bytes,
              sum.classes));
    }
    return populations;
  }
}
