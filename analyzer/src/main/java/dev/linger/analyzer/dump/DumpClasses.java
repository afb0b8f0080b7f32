package dev.linger.analyzer.dump;

import dev.linger.analyzer.hprof.BadDump;
import dev.linger.analyzer.hprof.ClassRecord;
import dev.linger.analyzer.hprof.HeapRecords;
import dev.linger.analyzer.hprof.Hprof;
import dev.linger.analyzer.hprof.ObjectIndex;
import dev.linger.analyzer.hprof.ValueType;
import dev.linger.events.heap.Arena;
import dev.linger.events.heap.LongMap;
import dev.linger.events.heap.walk.Layouts;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes of a dump, linked to their superclasses. Any thread may look one up. */
final class DumpClasses {
  /** A longer chain of superclasses is taken for a cycle. */
  private static final int DEEPEST = 500;

  private final List<DumpClass> all = new ArrayList<>();
  private final LongMap indexes;
  private final Map<String, DumpClass> boot = new HashMap<>();
  private final Map<ValueType, DumpClass> primitiveArrays = new EnumMap<>(ValueType.class);

  DumpClasses(Hprof file, ObjectIndex index, Arena arena) {
    indexes = new LongMap(arena);
    List<ClassRecord> records = new ArrayList<>();
    Map<String, String> names = new HashMap<>();
    index
        .withTags(HeapRecords.CLASS)
        .mapToObj(position -> new ClassRecord(file, position))
        .filter(record -> record.id() != 0 && byId(record.id()) == null)
        .forEach(
            record -> {
              String name = ClassNames.readable(file.className(record.id()));
              add(
                  record.id(),
                  new DumpClass(file, record, names.computeIfAbsent(name, first -> first)));
              records.add(record);
            });
    DumpClass classClass = boot.get(Layouts.CLASS);
    if (classClass == null) {
      throw new BadDump(
          file.hasEnded()
              ? "it has no Java heap in it"
              : "it was cut off before its first objects");
    }
    for (int i = 0; i < all.size(); i++) {
      ClassRecord record = records.get(i);
      all.get(i).link(byId(record.parentId()), classClass, index.numberOf(record.id()));
    }
    for (ValueType element : EnumSet.complementOf(EnumSet.of(ValueType.REFERENCE))) {
      DumpClass type = new DumpClass(file, element);
      type.link(null, classClass, ObjectIndex.ABSENT);
      primitiveArrays.put(element, type);
    }
    all.forEach(DumpClasses::requireRoot);
    all.forEach(DumpClass::layOut);
  }

  private void add(long id, DumpClass type) {
    indexes.put(id, all.size());
    all.add(type);
    if (type.isBoot()) {
      boot.putIfAbsent(type.name(), type);
    }
  }

  private static void requireRoot(DumpClass type) {
    if (Stream.iterate(type, Objects::nonNull, DumpClass::parent)
        .skip(DEEPEST)
        .findAny()
        .isPresent()) {
      throw BadDump.damaged(
          "the class " + type.name() + " has more than " + DEEPEST + " superclasses");
    }
  }

  /** Sizes follow this layout from now on. */
  void assume(ObjectLayout layout) {
    all.forEach(type -> type.assume(layout));
    primitiveArrays.values().forEach(type -> type.assume(layout));
  }

  /** Those with a record, in the order of the file. */
  List<DumpClass> all() {
    return all;
  }

  /** Those, and the arrays of primitives. */
  Stream<DumpClass> withArrays() {
    return Stream.concat(all.stream(), primitiveArrays.values().stream());
  }

  @Nullable DumpClass byId(long id) {
    int index = indexes.get(id);
    return index == LongMap.ABSENT ? null : all.get(index);
  }

  @Nullable DumpClass boot(String name) {
    return boot.get(name);
  }

  @Nullable DumpClass arrayOf(ValueType element) {
    return primitiveArrays.get(element);
  }
}
