package dev.linger.events.heap.sums;

import dev.linger.events.Emission;
import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.events.Step;
import dev.linger.events.heap.LongMap;
import dev.linger.events.heap.Longs;
import dev.linger.events.heap.walk.Edges;
import dev.linger.events.heap.walk.Layouts;
import dev.linger.events.heap.walk.PathBuilder;
import dev.linger.events.heap.walk.PathTrie;
import dev.linger.events.heap.walk.SearchTables;
import dev.linger.events.heap.walk.WideArray;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the shapes of a walk by holder. It applies the rule of {@link RootPath#holderStep} to the
 * whole tree in one pass, so each byte counts for the holder of the path that first reached it.
 */
public final class HolderTotals {
  public static final int MOST_HOLDERS = 200;
  private static final int MOST_TYPES = 5;

  private final SearchTables tables;
  private final PathTrie shapes;
  private final Edges edges;
  private final PathBuilder paths;

  /** For each shape, the shape at which its holder is. */
  private final Longs holderShapes;

  /** For each shape at which a holder is, the bytes below it. */
  private final Longs heldBytes;

  private final LongMap keys;
  private final Map<Integer, Double> unlisted;
  private final Map<String, Integer> rootsByName = new HashMap<>();
  private final Map<Integer, Integer> firstOfRoots = new HashMap<>();

  /** By shape: the bytes and objects that the rest of its wide arrays is estimated to hold. */
  private final Map<Integer, double[]> estimates = new HashMap<>();

  private final Map<Integer, Holder> described = new HashMap<>();
  private final Set<String> finished = new HashSet<>();
  private final Set<Holder> cutShort = new HashSet<>();
  private long estimatedBytes;
  private long estimatedObjects;

  /** One holder's sums. */
  private static final class Sum {
    /** Bytes and objects, and then the same for the part below arrays with an estimate. */
    final Map<Integer, long[]> byType = new HashMap<>();

    long sampledBytes;
    int largestShape = PathTrie.NONE;
    long bytes;
    long objects;
    long entries = Emission.UNKNOWN;
    double moreBytes;
    double moreObjects;
    boolean estimated;
    boolean unfinished;
  }

  /**
   * The estimates for {@code unfinished} arrays and for {@code unlisted} locals are scaled down to
   * fit in {@code room} bytes.
   *
   * @param unlisted by shape, how many times as much as was counted lies below roots that are not
   *     known
   */
  public HolderTotals(
      SearchTables tables,
      PathBuilder paths,
      List<WideArray> unfinished,
      Map<Integer, Double> unlisted,
      long room) {
    this.tables = tables;
    this.paths = paths;
    this.unlisted = unlisted;
    shapes = tables.shapes();
    edges = tables.edges();
    holderShapes = tables.arena().table(shapes.count());
    heldBytes = tables.arena().table(shapes.count());
    keys = new LongMap(tables.arena());
    estimate(unfinished, room);
    for (int shape = 0; shape < shapes.count(); shape++) {
      int holder = isHolder(shape) ? shape : holderShape(shapes.parent(shape));
      holderShapes.set(shape, holder);
      heldBytes.add(holder, shapes.bytes(shape));
    }
    estimates.forEach((shape, more) -> heldBytes.add(holderShape(shape), Math.round(more[0])));
  }

  public long estimatedBytes() {
    return estimatedBytes;
  }

  public long estimatedObjects() {
    return estimatedObjects;
  }

  /** The names of those {@link #holders} that were walked to their end. */
  public Set<String> finished() {
    return finished;
  }

  /** Those of the {@link #holders} of which an unknown part is missing. */
  public Set<Holder> cutShort(boolean all) {
    return all ? new HashSet<>(described.values()) : cutShort;
  }

  private void estimate(List<WideArray> unfinished, long room) {
    double total = 0;
    for (WideArray array : unfinished) {
      total += array.isSampled() ? array.bytesLeft() : 0;
    }
    for (Map.Entry<Integer, Double> more : unlisted.entrySet()) {
      total += (double) shapes.bytes(more.getKey()) * more.getValue();
    }
    double scale = Math.min(1, (double) Math.max(0, room) / Math.max(1, total));
    unlisted.forEach(
        (shape, more) ->
            addEstimate(
                shape,
                (double) shapes.bytes(shape) * more * scale,
                (double) shapes.objects(shape) * more * scale));
    for (WideArray array : unfinished) {
      if (array.isSampled() && !array.isDone()) {
        addEstimate(array.shape, array.bytesLeft() * scale, array.objectsLeft() * scale);
      } else if (!array.isDone()) {
        shapes.flag(array.shape, PathTrie.UNFINISHED);
      }
    }
  }

  private void addEstimate(int shape, double bytes, double objects) {
    double[] more = estimates.computeIfAbsent(shape, none -> new double[2]);
    more[0] += bytes;
    more[1] += objects;
    estimatedBytes += Math.round(bytes);
    estimatedObjects += Math.round(objects);
  }

  private boolean isHolder(int shape) {
    return shapes.parent(shape) == PathTrie.NONE
        || (edges.isNamed(shapes.edge(shape))
            && !shapes.has(shape, PathTrie.REPEATED)
            && paths.instances(shape) <= RootPath.FEW);
  }

  int holderShape(int shape) {
    return (int) holderShapes.get(shape);
  }

  /**
   * Numbers the holders. Shapes belong together if the holder's reference and the named one before
   * it are the same, which keeps two instances of a wrapper apart. What is held softly is apart
   * too.
   */
  int keyOf(int shape) {
    int holder = holderShape(shape);
    int before = shapes.parent(holder);
    while (before != PathTrie.NONE
        && shapes.parent(before) != PathTrie.NONE
        && !edges.isNamed(shapes.edge(before))) {
      before = shapes.parent(before);
    }
    boolean qualified =
        before != PathTrie.NONE && edges.role(shapes.edge(holder)) != Step.Role.STATIC;
    long pair =
        ((qualified ? alike(shapes.edge(before)) + 1L : 0) << 32) | alike(shapes.edge(holder));
    long key = 2 * pair + (shapes.has(shape, PathTrie.SOFT) ? 1 : 0);
    if (keys.get(key) == LongMap.ABSENT) {
      keys.put(key, keys.size());
    }
    return keys.get(key);
  }

  /** One edge for all the roots that differ only in numbers, such as the threads of a pool. */
  int alike(int edge) {
    return edges.asRoot(edge) == null
        ? edge
        : firstOfRoots.computeIfAbsent(
            edge, root -> rootsByName.computeIfAbsent(edges.holderName(root), name -> root));
  }

  /**
   * The largest holders, largest first.
   *
   * @param best what can be said of a holder that was walked to its end
   * @param moved whether objects may have been counted twice, so that no size is a lower bound
   */
  public List<Holder> holders(Holder.Accuracy best, boolean moved) {
    Map<Integer, Sum> sums = largest();
    for (int shape = 0; shape < shapes.count(); shape++) {
      Sum sum = sums.get(keyOf(shape));
      if (sum != null) {
        add(sum, shape);
      }
    }
    List<Holder> holders = new ArrayList<>();
    Set<String> unfinished = new HashSet<>();
    for (Map.Entry<Integer, Sum> entry : sums.entrySet()) {
      Sum sum = entry.getValue();
      Holder holder = describe(sum, best, moved);
      holders.add(holder);
      described.put(entry.getKey(), holder);
      if (sum.unfinished && !sum.estimated) {
        cutShort.add(holder);
      }
      (sum.estimated || sum.unfinished ? unfinished : finished).add(holder.name());
    }
    finished.removeAll(unfinished);
    holders.sort(
        Comparator.comparingLong(Holder::liveBytes).reversed().thenComparing(Holder::name));
    return holders;
  }

  /** The {@link #holders} by their {@linkplain #keyOf numbers}. */
  Map<Integer, Holder> described() {
    return described;
  }

  /** By shape: the bytes and objects that are estimated to lie below it beyond those counted. */
  Map<Integer, double[]> estimates() {
    return estimates;
  }

  /** The one of the {@link #holders} whose entries are those of a shape's collections, if any. */
  public @Nullable Holder holderOfCollection(int shape) {
    return isOwnCollection(shape, holderShape(shape)) ? described.get(keyOf(shape)) : null;
  }

  private Map<Integer, Sum> largest() {
    Longs bytes = tables.arena().table(shapes.count());
    for (int shape = 0; shape < shapes.count(); shape++) {
      bytes.add(keyOf(shape), shapes.bytes(shape));
    }
    estimates.forEach((shape, more) -> bytes.add(keyOf(shape), Math.round(more[0])));
    List<Integer> largest = new ArrayList<>();
    long least = 0;
    for (int key = 0; key < keys.size(); key++) {
      if (bytes.get(key) > least) {
        largest.add(key);
      }
      if (largest.size() == 2 * MOST_HOLDERS || key == keys.size() - 1) {
        largest.sort(Comparator.comparingLong(each -> -bytes.get(each)));
        largest.subList(Math.min(MOST_HOLDERS, largest.size()), largest.size()).clear();
        least = largest.size() < MOST_HOLDERS ? 0 : bytes.get(largest.get(MOST_HOLDERS - 1));
      }
    }
    Map<Integer, Sum> sums = new HashMap<>();
    for (int key : largest) {
      sums.put(key, new Sum());
    }
    return sums;
  }

  private void add(Sum sum, int shape) {
    int holder = holderShape(shape);
    if (sum.largestShape == PathTrie.NONE
        || heldBytes.get(holder) > heldBytes.get(holderShape(sum.largestShape))) {
      sum.largestShape = shape;
    }
    sum.bytes += shapes.bytes(shape);
    sum.objects += shapes.objects(shape);
    sum.unfinished |= shapes.has(shape, PathTrie.UNFINISHED);
    long[] ofType = sum.byType.computeIfAbsent(shapes.type(shape), type -> new long[4]);
    ofType[0] += shapes.bytes(shape);
    ofType[1] += shapes.objects(shape);
    if (unlisted.containsKey(shape) || isBelowEstimate(shape)) {
      ofType[2] += shapes.bytes(shape);
      ofType[3] += shapes.objects(shape);
      sum.sampledBytes += shapes.bytes(shape);
    }
    if (shapes.has(shape, PathTrie.SIZED) && isOwnCollection(shape, holder)) {
      sum.entries = Math.max(0, sum.entries) + shapes.entries(shape);
    }
    double[] more = estimates.isEmpty() ? null : estimates.get(shape);
    if (more != null) {
      sum.estimated = true;
      sum.moreBytes += more[0];
      sum.moreObjects += more[1];
    }
  }

  private boolean isBelowEstimate(int shape) {
    int above = estimates.isEmpty() ? PathTrie.NONE : shapes.parent(shape);
    while (above != PathTrie.NONE && !estimates.containsKey(above)) {
      above = shapes.parent(above);
    }
    return above != PathTrie.NONE;
  }

  /** Whether the holder refers to this collection itself, or through wrappers such as a set. */
  private boolean isOwnCollection(int collection, int holder) {
    for (int shape = collection; shape != holder; shape = shapes.parent(shape)) {
      if (edges.role(shapes.edge(shape)) != Step.Role.INSIDE
          || shapes.has(shapes.parent(shape), PathTrie.SIZED)
          || tables.types().get(shapes.type(shapes.parent(shape))).is(Layouts.CLASS)) {
        return false;
      }
    }
    return true;
  }

  private Holder describe(Sum sum, Holder.Accuracy best, boolean moved) {
    // What is estimated is taken to be of the same types as what was counted below the arrays.
    double scale = sum.moreBytes / (double) Math.max(1, sum.sampledBytes);
    for (long[] type : sum.byType.values()) {
      type[0] += Math.round((double) type[2] * scale);
      type[1] += Math.round((double) type[3] * scale);
    }
    List<Map.Entry<Integer, long[]>> byType = new ArrayList<>(sum.byType.entrySet());
    byType.sort(Comparator.comparingLong(type -> -type.getValue()[0]));
    List<String> types = new ArrayList<>();
    List<Long> typeBytes = new ArrayList<>();
    List<Long> typeObjects = new ArrayList<>();
    for (Map.Entry<Integer, long[]> type : byType.subList(0, Math.min(MOST_TYPES, byType.size()))) {
      types.add(tables.types().name(type.getKey()));
      typeBytes.add(type.getValue()[0]);
      typeObjects.add(type.getValue()[1]);
    }
    int holder = holderShape(sum.largestShape);
    RootPath path = paths.path(holder);
    Holder.Accuracy unscaled = sum.unfinished ? Holder.Accuracy.AT_LEAST : best;
    return new Holder(
        edges.holderName(shapes.edge(holder)),
        new RootPath(
            path.kind(), path.root(), shapes.has(sum.largestShape, PathTrie.SOFT), path.steps()),
        sum.bytes + Math.round(sum.moreBytes),
        sum.objects + Math.round(sum.moreObjects),
        sum.entries,
        sum.estimated || moved ? Holder.Accuracy.ESTIMATED : unscaled,
        types,
        typeBytes,
        typeObjects);
  }
}
