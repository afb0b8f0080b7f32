package dev.linger.analyzer.dump;

import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Works a dump's {@link ObjectLayout} out. Ids are addresses, and most objects lie right before
 * another, so the layout is the one under which most are as large as the distance to the next.
 *
 * @param share of the objects that were tried, those that fit
 */
record LayoutFit(ObjectLayout layout, double share) {
  private static final int TRIED = 4096;
  private static final int LARGEST_ALIGNMENT = 256;

  private record Neighbour(DumpObject object, long distance) {}

  static LayoutFit of(DumpHeap heap) {
    long last = heap.index.size() - 1;
    // Most of a heap may be of one class. What static fields refer to is of many.
    Stream<DumpObject> varied =
        heap.classes.all().stream()
            .flatMap(
                type ->
                    type.staticReferences().stream()
                        .map(field -> heap.staticReference(type.object(), field.offset())))
            .filter(Objects::nonNull)
            .limit(TRIED);
    Stream<DumpObject> even =
        LongStream.iterate(0, number -> number < last, number -> number + 1 + last / TRIED)
            .mapToObj(heap::numbered)
            .filter(Objects::nonNull);
    List<Neighbour> tried =
        Stream.concat(varied, even)
            .filter(object -> object.represented == null && object.number < last)
            .map(
                object ->
                    new Neighbour(object, heap.idOf(object.number + 1) - heap.idOf(object.number)))
            .toList();
    long bits =
        tried.stream().mapToLong(Neighbour::distance).reduce(LARGEST_ALIGNMENT, (a, b) -> a | b);
    int alignment =
        tried.isEmpty() ? Long.BYTES : (int) Math.max(Long.BYTES, Long.lowestOneBit(bits));
    return ObjectLayout.candidates(heap.file.idSize, alignment).stream()
        .map(layout -> new LayoutFit(layout, share(layout, tried)))
        .reduce((best, next) -> next.share > best.share ? next : best)
        .orElseThrow();
  }

  private static double share(ObjectLayout layout, List<Neighbour> tried) {
    long fitting =
        tried.stream()
            .filter(one -> one.object.type.sizeWith(layout, one.object.length) == one.distance)
            .count();
    return (double) fitting / Math.max(1, tried.size());
  }
}
