package dev.linger.analyzer.dump;

import dev.linger.analyzer.hprof.HeapRecords;
import dev.linger.analyzer.hprof.Hprof;
import dev.linger.analyzer.hprof.ObjectIndex;
import dev.linger.events.heap.sums.Populations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is in a dump, whether or not a root leads to it.
 *
 * @param objects the instances and arrays
 * @param bytes what they and the classes took in the JVM
 * @param wanted the objects of the class that the user has asked for
 */
record Census(long objects, long bytes, long wanted, List<DumpObject> classValueMaps) {
  private static final Census NONE = new Census(0, 0, 0, List.of());

  /** Reads the whole file on all cores. */
  static Census take(DumpHeap heap, String type) {
    Set<DumpClass> wanted =
        heap.classes
            .withArrays()
            .filter(each -> !type.isEmpty() && Populations.isNamed(each.name(), type))
            .collect(Collectors.toSet());
    return heap.file.ranges().parallelStream()
        .map(range -> of(heap, range, wanted))
        .reduce(NONE, Census::plus);
  }

  @SuppressWarnings("ReferenceEquality")
  private static Census of(DumpHeap heap, Hprof.Range range, Set<DumpClass> wanted) {
    DumpClass classValueMap = heap.bootClass("java.lang.ClassValue$ClassValueMap");
    List<DumpObject> maps = new ArrayList<>();
    long objects = 0;
    long bytes = 0;
    long found = 0;
    for (HeapRecords records = new HeapRecords(heap.file, range); records.advance(); ) {
      DumpObject object =
          records.isObject() ? heap.at(records.position(), ObjectIndex.ABSENT) : null;
      if (object != null) {
        objects += object.represented == null ? 1 : 0;
        bytes += object.type.sizeOf(object);
        found += !wanted.isEmpty() && wanted.contains(object.type) ? 1 : 0;
        if (object.type == classValueMap) {
          Optional.ofNullable(heap.byId(records.id())).ifPresent(maps::add);
        }
      }
    }
    return new Census(objects, bytes, found, maps);
  }

  private Census plus(Census other) {
    return new Census(
        objects + other.objects,
        bytes + other.bytes,
        wanted + other.wanted,
        Stream.concat(classValueMaps.stream(), other.classValueMaps.stream()).toList());
  }
}
