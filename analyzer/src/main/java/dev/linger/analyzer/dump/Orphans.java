package dev.linger.analyzer.dump;

import dev.linger.events.RootPath;
import dev.linger.events.heap.Arena;
import dev.linger.events.heap.HeapClass;
import dev.linger.events.heap.MarkSet;
import dev.linger.events.heap.walk.Layouts;
import dev.linger.events.heap.walk.Scanner;
import dev.linger.events.heap.walk.Walk;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The objects of a dump that was cut off to which no root leads. One missing array can be all that
 * tied millions of them to their holder, so those that nothing refers to become roots themselves.
 */
final class Orphans {
  private final DumpHeap heap;
  private final MarkSet referenced;
  private final Map<DumpClass, int[]> offsets = new HashMap<>();
  private long references;
  private long dangling;

  /** Goes through all references. */
  Orphans(DumpHeap heap, Arena arena) {
    this.heap = heap;
    referenced = heap.newMarks(arena);
    objects().forEach(this::noteReferences);
  }

  private Stream<DumpObject> objects() {
    return LongStream.range(0, heap.index.size())
        .mapToObj(heap::numbered)
        .filter(object -> object != null && object.represented == null);
  }

  private void noteReferences(DumpObject object) {
    if (object.type.form() == HeapClass.Form.REFERENCE_ARRAY) {
      for (int i = 0; i < object.length; i++) {
        note(object.base + (long) i * heap.file.idSize);
      }
    } else if (object.type.form() == HeapClass.Form.INSTANCE) {
      for (int offset : offsets.computeIfAbsent(object.type, Orphans::offsetsOf)) {
        note(object.base - offset);
      }
    }
  }

  private static int[] offsetsOf(DumpClass type) {
    return Stream.iterate(type, Objects::nonNull, DumpClass::parent)
        .filter(owner -> !owner.is(Layouts.CLASS))
        .flatMap(owner -> owner.references().stream())
        .mapToInt(HeapClass.Field::offset)
        .toArray();
  }

  private void note(long at) {
    long id = heap.file.id(at);
    DumpObject target = heap.byId(id);
    references += id == 0 ? 0 : 1;
    dangling += id != 0 && target == null ? 1 : 0;
    if (target != null) {
      referenced.add(target);
    }
  }

  /** The share of all references that lead to no object of the dump. */
  double danglingShare() {
    return (double) dangling / (double) Math.max(1, references);
  }

  /** Walks from those that nothing refers to, and then from what is left, which is in cycles. */
  void walk(Walk walk, Scanner scanner) {
    objects()
        .filter(object -> !referenced.contains(object))
        .forEach(object -> add(walk, scanner, object));
    walk.finishStrong();
    walk.finishSoft();
    objects()
        .forEach(
            object -> {
              add(walk, scanner, object);
              walk.finishStrong();
            });
  }

  private static void add(Walk walk, Scanner scanner, DumpObject object) {
    if (!scanner.hasMet(object)) {
      walk.addRoot(
          RootPath.Kind.UNSEEN,
          object.type.name() + " objects whose holder is not in the dump",
          object);
    }
  }
}
