package dev.linger.events.heap.walk;

import dev.linger.events.RootPath;
import dev.linger.events.Step;
import dev.linger.events.heap.Heap;
import dev.linger.events.heap.HeapClass;
import dev.linger.events.heap.MarkSet;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Meets objects and reads their references. It counts each new object under the shape of its path,
 * and sorts it into one of the queues below. {@link Walk} decides which queue is served when.
 */
public final class Scanner {
  /** Arrays of one shape are put off once they have this many elements between them. */
  private static final int WIDE = 4096;

  private static final int LONGEST_NARROW = 256;
  private static final int ROUTINE = 1024;
  private static final int DEEPEST_ROUTINE = 6;

  /** Ordinary objects, which are scanned first. */
  final Frontier work;

  /** The next nodes of long lists, large trees and large graphs. */
  final Frontier links;

  public final Frontier softReferences;
  public final Frontier virtualThreads;

  /** Queues that have been scanned once, and wait for {@link #rescanQueue}. */
  final Frontier queues;

  /** Wide arrays that the walk has not taken over yet. */
  final Deque<WideArray> wideArrays = new ArrayDeque<>();

  public final InstanceSizes instances;

  /** Null unless the search explains. Only then are there any instances. */
  public final @Nullable Observations observations;

  /** The references along edges that are cut. */
  private final Deque<Postponed> cut = new ArrayDeque<>();

  private final SearchTables tables;
  private final Layouts layouts;
  private final Edges edges;
  private final PathTrie shapes;
  private final Heap heap;
  private final WalkListener listener;
  private final EdgeCache crossings;
  private final MarkSet marks;
  private final int capacity;

  /** The objects that were met when there was no room to queue them. */
  private @Nullable MarkSet dropped;

  private long owed;
  private int depth;
  private int referentEdge = -1;
  private long longRunAt = Long.MAX_VALUE;
  private int roomForWideArrays;
  private boolean cutting = true;
  private boolean sampling;
  private long bytes;
  private long objects;

  private record Postponed(Object object, int parent, int edge) {}

  public Scanner(SearchTables tables, WalkListener listener, int capacity, Questions questions) {
    this.tables = tables;
    this.listener = listener;
    this.capacity = capacity;
    layouts = tables.layouts();
    edges = tables.edges();
    shapes = tables.shapes();
    heap = tables.heap();
    crossings = new EdgeCache(tables, listener);
    marks = heap.newMarks(tables.arena());
    instances = new InstanceSizes(tables.arena());
    observations = questions.explains() ? new Observations(tables, questions) : null;
    work = newFrontier(capacity);
    links = newFrontier(capacity);
    softReferences = newFrontier(capacity);
    virtualThreads = newFrontier(capacity);
    queues = newFrontier(Math.max(1, capacity / 4));
    roomForWideArrays = capacity / 16;
  }

  private Frontier newFrontier(int length) {
    LongFunction<Object> byAddress = heap.byAddress();
    return new Frontier(
        length, byAddress == null ? null : new Spill(heap, byAddress, tables.arena()));
  }

  public SearchTables tables() {
    return tables;
  }

  public long bytes() {
    return bytes;
  }

  public long objects() {
    return objects;
  }

  public boolean hasMet(Object object) {
    return marks.contains(object);
  }

  public long lostMarks() {
    return marks.lost();
  }

  /** Whether everything that was met has been queued. */
  public boolean hadRoom() {
    return owed <= 0 && !work.hasOverflowed() && !links.hasOverflowed();
  }

  /** Begins a run of work, which counts as long once it has met so many objects. */
  void beginRun(int longAfter) {
    longRunAt = objects + longAfter;
  }

  void stopCutting() {
    cutting = false;
  }

  /** Follows the next edge that was cut. False if there is none left. */
  boolean offerNextCut() {
    Postponed reference = cut.poll();
    if (reference != null) {
      offer(reference.object(), null, reference.parent(), reference.edge());
    }
    return reference != null;
  }

  /** From now on long links are not followed, since they lead to other slices' elements. */
  void startSampling() {
    sampling = true;
  }

  void wideArrayDone(WideArray array) {
    instances.release(array.instance);
    roomForWideArrays++;
  }

  /** Meets a class that is a root. Its static fields are roots of their own. */
  void offerPermanent(HeapClass type, int edge) {
    if (!type.isProfiler()) {
      Layout layout = layouts.of(heap.classOf(type.object()));
      int shape = shapes.extend(PathTrie.NONE, edge, layout.id);
      count(shape, layout.type.sizeOf(type.object()));
      if (!type.is(Finalizers.TYPE)) {
        scanStatics(type, PathTrie.NONE);
      }
      scanFields(type.object(), null, layout, shape);
    }
  }

  void offer(@Nullable Object object, @Nullable Object referrer, int parent, int edge) {
    if (object == null) {
      return;
    }
    EdgeCache.Crossing crossing = crossings.of(parent, edge, heap.classOf(object));
    Layout layout = crossing.layout;
    if (crossing.ignored) {
      return;
    }
    if (crossing.cut && cutting) {
      postpone(object, parent, edge);
      return;
    }
    if (crossing.isSought) {
      listener.met(object, shapes, parent, edge, layout.id);
    }
    if (layout.kind == Layout.Kind.CLASS && heap.describe(object).isPermanent()) {
      return;
    }
    if ((!layout.shallow || layout.leadsToClass) && (work.isFull() || links.isFull())) {
      drop(object);
      return;
    }
    if (sampling && shapes.has(shapes.extend(parent, edge, layout.id), PathTrie.LONG)) {
      return;
    }
    if (marks.add(object)) {
      admit(object, referrer, crossing, layout.type.sizeOf(object));
    } else if (observations != null) {
      observations.noteMetAgain(edge);
    }
  }

  private void admit(
      Object object, @Nullable Object referrer, EdgeCache.Crossing crossing, long size) {
    Layout layout = crossing.layout;
    if (crossing.transition == PathTrie.NONE) {
      crossing.transition = shapes.transition(crossing.parent, crossing.edge, layout.id, 0);
    }
    int shape = PathTrie.shapeOf(crossing.transition);
    boolean linked = PathTrie.folds(crossing.transition) && isLong(shape);
    // Only the owner of a queue, or of something that may lead to one, is ever looked for.
    boolean entered =
        observations != null
            && isInstance(crossing)
            && instances.enter(shape, layout.shallow ? 0 : heap.address(referrer));
    count(shape, size);
    if (observations != null) {
      observations.note(object, layout, shape);
    }
    if (layout.sizeField != CollectionSizes.NONE && !PathTrie.folds(crossing.transition)) {
      countEntries(
          shape, CollectionSizes.read(heap, object, layout.sizeField), referrer, crossing.edge);
    } else if (layout.kind == Layout.Kind.REFERENCE_ARRAY && edges.isNamed(crossing.edge)) {
      countElements(shape, object);
    }
    if (owed > 0 && dropped != null && dropped.contains(object)) {
      owed--;
    }
    if (linked) {
      links.add(object, referrer, shape, 0, instances.hold());
    } else if (layout.shallow || isRoutine(crossing)) {
      if (layout.fields.length > 0) {
        depth++;
        scanFields(object, referrer, layout, shape);
        depth--;
      }
    } else {
      work.add(object, referrer, shape, 0, instances.hold());
    }
    if (entered) {
      instances.leave();
    }
    if (layout.leadsToClass) {
      layout.leadsToClass = false;
      offer(layout.type.object(), object, shape, edges.of(layout.id, 0, Step.Role.IMPLICIT));
    }
  }

  /** Whether it is of interest how much each single object leads to. */
  private boolean isInstance(EdgeCache.Crossing crossing) {
    return crossing.isBranch && !PathTrie.folds(crossing.transition);
  }

  private void countEntries(int shape, int entries, @Nullable Object owner, int edge) {
    if (entries < 0) {
      return;
    }
    shapes.countEntries(shape, entries);
    if (owner != null
        && shapes.objects(shape) <= RootPath.FEW
        && !shapes.has(shape, PathTrie.SOFT)
        && edges.isField(edge)) {
      listener.collectionInField(shape, entries, owner, edges.offset(edge));
    }
  }

  /**
   * A short array in a field, such as one of partitions, is a collection of its elements. That does
   * not hold if one object fills its free slots.
   */
  private void countElements(int shape, Object array) {
    if (heap.length(array) <= WIDE && shapes.objects(shape) <= RootPath.FEW) {
      int elements = 0;
      Object previous = null;
      for (int i = 0; i < heap.length(array); i++) {
        Object element = heap.element(array, i);
        if (element != null && heap.isSame(element, previous)) {
          return;
        }
        elements += element == null ? 0 : 1;
        previous = element;
      }
      shapes.countEntries(shape, elements);
    }
  }

  /** Only recursion can keep a run going, so the links that a long run repeats are put off. */
  private boolean isLong(int shape) {
    if (objects > longRunAt) {
      shapes.flag(shape, PathTrie.LONG);
    }
    return shapes.has(shape, PathTrie.LONG);
  }

  /** Repetitive data is scanned depth first, which is quicker, since its paths are known by now. */
  private boolean isRoutine(EdgeCache.Crossing crossing) {
    if (crossing.times < ROUTINE) {
      crossing.times++;
      return false;
    }
    return depth < DEEPEST_ROUTINE
        && crossing.layout.kind == Layout.Kind.PLAIN
        && !PathTrie.folds(crossing.transition);
  }

  private void count(int shape, long size) {
    shapes.countObject(shape, size);
    instances.count(size);
    bytes += size;
    objects++;
  }

  private void postpone(Object object, int parent, int edge) {
    if (cut.size() < capacity) {
      cut.add(new Postponed(object, parent, edge));
    } else {
      drop(object);
    }
  }

  /** The search is still complete if it meets the object again when there is room. */
  private void drop(Object object) {
    if (!marks.contains(object)) {
      dropped = dropped == null ? heap.newMarks(tables.arena()) : dropped;
      owed += dropped.add(object) ? 1 : 0;
    }
  }

  /** Lets go of every object of the application's, since adding up a search takes a while. */
  public void dropWaiting() {
    for (Frontier frontier : List.of(work, links, softReferences, virtualThreads, queues)) {
      frontier.clear();
    }
    cut.clear();
  }

  /** Scans the next object of a frontier. */
  void scanNext(Frontier frontier) {
    Object object = frontier.take();
    int shape = frontier.shape();
    Layout layout = layouts.of(heap.classOf(object));
    instances.resume(frontier.instance());
    if (layout.kind == Layout.Kind.PLAIN) {
      scanFields(object, frontier.referrer(), layout, shape);
    } else if (layout.kind == Layout.Kind.REFERENCE_ARRAY) {
      scanArray(object, frontier.referrer(), shape, frontier.cursor());
    } else {
      scanSpecial(object, layout, shape);
    }
    instances.done();
  }

  private void scanSpecial(Object object, Layout layout, int shape) {
    switch (layout.kind) {
      case CLASS -> scanStatics(heap.describe(object), shape);
      case THREAD_LOCAL_ENTRY -> scanThreadLocal(object, layout, shape);
      case VIRTUAL_THREAD -> virtualThreads.add(object, null, shape, 0, InstanceSizes.NONE);
      case QUEUE -> queues.add(object, null, shape, 0, instances.hold());
      case SOFT_REFERENCE -> {
        if (!heap.isCleared(object)) {
          softReferences.add(object, null, shape, 0, InstanceSizes.NONE);
        }
      }
      default -> {}
    }
    if (layout.kind != Layout.Kind.THREAD_LOCAL_ENTRY) {
      scanFields(object, null, layout, shape);
    }
  }

  private void scanArray(Object array, @Nullable Object owner, int shape, int from) {
    if (from == 0
        && heap.length(array) > LONGEST_NARROW
        && heap.length(array) * shapes.objects(shape) >= WIDE
        && roomForWideArrays > 0
        && !sampling) {
      roomForWideArrays--;
      wideArrays.add(
          new WideArray(heap, array, shape, instances.hold(), field(owner, shapes.edge(shape))));
      return;
    }
    if (heap.length(array) - from > WideArray.SLICE) {
      work.add(array, owner, shape, from + WideArray.SLICE, instances.hold());
      scanSlice(array, shape, from);
    } else {
      scanSlice(array, shape, from);
      int edge = shapes.edge(shape);
      Object copy = owner != null && declares(owner, edge) ? read(owner, edge) : null;
      if (copy != null && isDoubled(array, copy)) {
        work.add(copy, owner, shape, 0, instances.hold());
      }
    }
  }

  /** A map that doubles its table empties the old one, so the new one has to be scanned too. */
  boolean isDoubled(Object array, Object copy) {
    return !heap.isSame(array, copy)
        && isReferenceArray(copy)
        && heap.length(copy) >= Math.max(1, 2L * heap.length(array));
  }

  private @Nullable Supplier<@Nullable Object> field(@Nullable Object owner, int edge) {
    if (owner == null || !declares(owner, edge)) {
      return null;
    }
    Supplier<@Nullable Object> weak = heap.weakly(owner);
    return () -> {
      Object holder = weak.get();
      return holder == null ? null : read(holder, edge);
    };
  }

  private @Nullable Object read(Object owner, int edge) {
    return edges.role(edge) == Step.Role.STATIC
        ? heap.staticReference(owner, edges.offset(edge))
        : heap.reference(owner, edges.offset(edge));
  }

  /** The step of a shape that others fold into may not be the one by which an array was met. */
  private boolean declares(Object owner, int edge) {
    if (!edges.isField(edge)) {
      return false;
    }
    HeapClass type = tables.types().get(edges.owner(edge));
    return edges.role(edge) == Step.Role.STATIC
        ? heap.isSame(owner, type.object())
        : type.isInstance(owner) && !type.is(Layouts.REFERENCE);
  }

  boolean isReferenceArray(Object object) {
    return layouts.of(heap.classOf(object)).kind == Layout.Kind.REFERENCE_ARRAY;
  }

  /** Takes note that the rest of a shape's objects cannot be reached any more. */
  void lose(int shape) {
    shapes.flag(shape, PathTrie.UNFINISHED);
  }

  void scanSlice(WideArray wide, Object array, int from) {
    instances.resume(wide.instance);
    scanSlice(array, wide.shape, from);
    instances.resume(InstanceSizes.NONE);
  }

  private void scanSlice(Object array, int shape, int from) {
    int edge = layouts.of(heap.classOf(array)).elements;
    int to = from + Math.min(heap.length(array) - from, WideArray.SLICE);
    for (int i = from; i < to; i++) {
      offer(heap.element(array, i), null, shape, edge);
    }
  }

  private void scanFields(Object object, @Nullable Object referrer, Layout layout, int shape) {
    int[] fields = layout.fields;
    for (int i = 0; i < fields.length; i += 2) {
      Object child = heap.reference(object, fields[i]);
      // The referrer may have lost its mark, and the walk would then go back along a whole list.
      if (!heap.isSame(child, referrer)) {
        offer(child, object, shape, fields[i + 1]);
      }
    }
  }

  private void scanStatics(HeapClass type, int shape) {
    int owner = -1;
    for (HeapClass.Field field : type.staticReferences()) {
      Object value = heap.staticReference(type.object(), field.offset());
      if (value != null) {
        owner = owner < 0 ? tables.types().add(type) : owner;
        offer(value, type.object(), shape, edges.of(owner, field.offset(), Step.Role.STATIC));
      }
    }
  }

  /** Nothing tells a thread's entries apart but their values, so those name the step. */
  private void scanThreadLocal(Object entry, Layout layout, int shape) {
    for (int i = 0; i < layout.fields.length; i += 2) {
      Object value = heap.reference(entry, layout.fields[i]);
      if (value != null && edges.owner(layout.fields[i + 1]) == layout.id) {
        int type = layouts.of(heap.classOf(value)).id;
        offer(value, entry, shape, edges.of(type, 0, Step.Role.THREAD_LOCAL));
      }
    }
  }

  /** Reads the fields of the next queue again, for the nodes that are at its ends now. */
  void rescanQueue() {
    Object queue = queues.take();
    instances.resume(queues.instance());
    scanFields(queue, null, layouts.of(heap.classOf(queue)), queues.shape());
    instances.done();
  }

  /** Follows the next soft reference. */
  void scanNextSoftly() {
    Object reference = softReferences.take();
    int parent = softReferences.shape();
    Object referent = heap.referent(reference);
    if (referent != null) {
      int edge = referentEdge(layouts.of(heap.classOf(reference)).type);
      if (!marks.contains(referent)) {
        shapes.transition(parent, edge, layouts.of(heap.classOf(referent)).id, PathTrie.SOFT);
        offer(referent, reference, parent, edge);
      }
    }
  }

  /** It only names the step, since a referent is not read as a field. */
  private int referentEdge(HeapClass soft) {
    if (referentEdge < 0) {
      HeapClass type = Objects.requireNonNullElse(heap.bootClass(Layouts.REFERENCE), soft);
      int offset = type.offsetOf(Layouts.REFERENCE, "referent");
      referentEdge = edges.of(layouts.of(type.object()).id, offset, Step.Role.INSIDE);
    }
    return referentEdge;
  }
}
