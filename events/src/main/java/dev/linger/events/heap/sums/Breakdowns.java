package dev.linger.events.heap.sums;

import dev.linger.events.Branch;
import dev.linger.events.Breakdown;
import dev.linger.events.Emission;
import dev.linger.events.Holder;
import dev.linger.events.heap.HeapClass;
import dev.linger.events.heap.LongMap;
import dev.linger.events.heap.Longs;
import dev.linger.events.heap.walk.Edges;
import dev.linger.events.heap.walk.Layouts;
import dev.linger.events.heap.walk.Observations;
import dev.linger.events.heap.walk.PathBuilder;
import dev.linger.events.heap.walk.PathTrie;
import dev.linger.events.heap.walk.Questions;
import dev.linger.events.heap.walk.SearchTables;
import dev.linger.events.verdict.common.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Turns the shapes below each large holder into a tree of named fields. */
final class Breakdowns {
  /** A field is listed if it has this share of its holder. */
  private static final double LEAST_SHARE = 0.02;

  private static final int MOST_BRANCHES = 24;

  // A branch's row. The first branches are the holders themselves.
  private static final int PARENT = 0;
  private static final int EDGE = 1;
  private static final int BYTES = 2;
  private static final int OBJECTS = 3;
  private static final int INSTANCES = 4;
  private static final int LARGEST = 5;
  private static final int LARGEST_SHAPE = 6;
  private static final int ROW = 7;

  private final SearchTables tables;
  private final PathTrie shapes;
  private final Edges edges;
  private final HolderTotals totals;
  private final Subtrees subtrees;
  private final Observations observed;
  private final Longs rows;
  private final Longs branchOfShape;
  private final Map<Integer, Node> listed = new LinkedHashMap<>();
  private int branches;

  /** A branch that is listed. */
  private static final class Node {
    final int branch;
    final int holder;
    final List<Node> children = new ArrayList<>();

    /** The bytes and objects of what the field refers to, or of its entries, by type. */
    final Map<Integer, long[]> types = new HashMap<>();

    Node(int branch, int holder) {
      this.branch = branch;
      this.holder = holder;
    }
  }

  Breakdowns(SearchTables tables, HolderTotals totals, Subtrees subtrees, Observations observed) {
    this.tables = tables;
    this.totals = totals;
    this.subtrees = subtrees;
    this.observed = observed;
    shapes = tables.shapes();
    edges = tables.edges();
    branches = subtrees.large().size();
    rows = tables.arena().table((long) branches * ROW);
    branchOfShape = tables.arena().table(shapes.count());
  }

  /**
   * One for each large holder.
   *
   * @param whole whether the walk was finished. If not, it may have done one instance and no other.
   */
  List<Breakdown> all(PathBuilder paths, Questions questions, boolean whole) {
    addUp();
    list();
    List<Breakdown> all = new ArrayList<>();
    HolderStates states = new HolderStates(tables, subtrees, observed.flags);
    for (Holder holder : subtrees.large()) {
      int index = all.size();
      List<Branch> tree = new ArrayList<>();
      describe(Objects.requireNonNull(listed.get(index)), holder.name(), 0, whole, tree);
      int queue = subtrees.queueShape(index);
      all.add(
          new Breakdown(
              holder.name(),
              holder.path(),
              paths.path(subtrees.mainShape(index)),
              queue == PathTrie.NONE ? "" : tables.types().name(shapes.type(queue)),
              tree,
              states.of(index),
              Examples.of(
                  Lists.filter(
                      observed.examples, example -> namesLargePart(example.shape(), index)),
                  tables,
                  this,
                  questions.examples())));
    }
    return all;
  }

  private long get(int branch, int column) {
    return rows.get((long) branch * ROW + column);
  }

  private void add(int branch, int column, long amount) {
    rows.add((long) branch * ROW + column, amount);
  }

  /** A link that repeats, as in a list, is how a collection works, whoever wrote it. */
  private boolean beginsBranch(int shape) {
    return totals.holderShape(shape) == shape
        || (edges.isNamed(shapes.edge(shape)) && !isLink(shape));
  }

  private boolean isLink(int shape) {
    return shapes.has(shape, PathTrie.REPEATED);
  }

  private void addUp() {
    LongMap numbers = new LongMap(tables.arena());
    for (int shape = 0; shape < shapes.count(); shape++) {
      int branch = subtrees.holderOf(shape);
      if (branch == Subtrees.NONE) {
        continue;
      }
      if (totals.holderShape(shape) != shape) {
        branch = (int) branchOfShape.get(shapes.parent(shape));
        branch = beginsBranch(shape) ? child(numbers, branch, shapes.edge(shape)) : branch;
      }
      branchOfShape.set(shape, branch);
      add(branch, BYTES, shapes.bytes(shape));
      add(branch, OBJECTS, shapes.objects(shape));
      if (beginsBranch(shape)) {
        add(branch, INSTANCES, shapes.objects(shape));
        if (subtrees.largest(shape) >= get(branch, LARGEST)) {
          rows.set((long) branch * ROW + LARGEST, subtrees.largest(shape));
          rows.set((long) branch * ROW + LARGEST_SHAPE, shape);
        }
      }
    }
    totals
        .estimates()
        .forEach(
            (shape, more) -> {
              if (subtrees.holderOf(shape) != Subtrees.NONE) {
                add((int) branchOfShape.get(shape), BYTES, Math.round(more[0]));
                add((int) branchOfShape.get(shape), OBJECTS, Math.round(more[1]));
              }
            });
    for (int branch = branches - 1; branch >= subtrees.large().size(); branch--) {
      add((int) get(branch, PARENT), BYTES, get(branch, BYTES));
      add((int) get(branch, PARENT), OBJECTS, get(branch, OBJECTS));
    }
  }

  private int child(LongMap numbers, int parent, int edge) {
    long key = ((long) parent << 32) | edge;
    if (numbers.get(key) == LongMap.ABSENT) {
      rows.ensure((branches + 1L) * ROW);
      add(branches, PARENT, parent);
      add(branches, EDGE, edge);
      numbers.put(key, branches++);
    }
    return numbers.get(key);
  }

  private void list() {
    for (int branch = 0; branch < branches; branch++) {
      Node parent = listed.get((int) get(branch, PARENT));
      if (branch < subtrees.large().size()) {
        listed.put(branch, new Node(branch, branch));
      } else if (parent != null
          && (double) get(branch, BYTES) >= LEAST_SHARE * (double) get(parent.holder, BYTES)) {
        Node node = new Node(branch, parent.holder);
        parent.children.add(node);
        listed.put(branch, node);
      }
    }
    for (int shape = 0; shape < shapes.count(); shape++) {
      Node node =
          subtrees.holderOf(shape) == Subtrees.NONE
              ? null
              : listed.get((int) branchOfShape.get(shape));
      if (node != null && isEntry(shape)) {
        long[] sums = node.types.computeIfAbsent(shapes.type(shape), type -> new long[2]);
        sums[0] += subtrees.ownBytes(shape);
        sums[1] += shapes.objects(shape);
      }
    }
  }

  /** Whether its objects are the first on their branch that are no part of a collection. */
  private boolean isEntry(int shape) {
    return !isStructure(shape)
        && (beginsBranch(shape) || isLink(shape) || isStructure(shapes.parent(shape)));
  }

  private boolean isStructure(int shape) {
    HeapClass type = tables.types().get(shapes.type(shape));
    return type.form() == HeapClass.Form.INSTANCE
        ? Layouts.isInside(type) && !type.is("java.lang.String") && !type.is(Layouts.CLASS)
        : type.form() == HeapClass.Form.REFERENCE_ARRAY;
  }

  private void describe(Node node, String step, int depth, boolean whole, List<Branch> tree) {
    int type = -1;
    long[] most = new long[2];
    for (Map.Entry<Integer, long[]> entry : node.types.entrySet()) {
      if (entry.getValue()[0] > most[0]) {
        type = entry.getKey();
        most = entry.getValue();
      }
    }
    long bytes = get(node.branch, BYTES);
    long instances = get(node.branch, INSTANCES);
    long largest = Math.max(get(node.branch, LARGEST), bytes / Math.max(1, instances));
    tree.add(
        new Branch(
            depth,
            step,
            bytes,
            get(node.branch, OBJECTS),
            instances,
            whole && !isShared((int) get(node.branch, LARGEST_SHAPE), instances)
                ? largest
                : Emission.UNKNOWN,
            type < 0 ? "" : tables.types().name(type),
            most[1]));
    node.children.sort(Comparator.comparingLong(child -> -get(child.branch, BYTES)));
    for (Node child : node.children) {
      if (tree.size() < MOST_BRANCHES) {
        describe(child, edges.holderName((int) get(child.branch, EDGE)), depth + 1, whole, tree);
      }
    }
  }

  /**
   * Whether what the largest of some instances leads to is common to most of them, as a pool's
   * queue is to its threads. The walk has then merely come to it through that one first.
   */
  private boolean isShared(int largest, long instances) {
    for (int shape = largest, next;
        !isCollection(shape) && (next = subtrees.heaviestChild(shape)) != PathTrie.NONE;
        shape = next) {
      if (instances > 1 && 2 * observed.timesMetAgain(shapes.edge(next)) >= instances) {
        return 2 * subtrees.ownBytes(next) >= subtrees.ownBytes(largest);
      }
    }
    return false;
  }

  private boolean isCollection(int shape) {
    int type = shapes.type(shape);
    return tables.types().get(type).form() != HeapClass.Form.INSTANCE
        || shapes.has(shape, PathTrie.SIZED)
        || tables.layouts().isQueue(type);
  }

  /** Whether a shape is in a field with much of a holder, or is a field of an object in one. */
  private boolean namesLargePart(int shape, int holder) {
    if (subtrees.holderOf(shape) != holder) {
      return false;
    }
    boolean ownField = beginsBranch(shape) && totals.holderShape(shape) != shape;
    int branch = (int) branchOfShape.get(ownField ? shapes.parent(shape) : shape);
    return 4 * get(branch, BYTES) >= get(holder, BYTES);
  }

  int branchOf(int shape) {
    return (int) branchOfShape.get(shape);
  }

  int depthOf(int branch) {
    return branch < subtrees.large().size() ? 0 : 1 + depthOf((int) get(branch, PARENT));
  }
}
