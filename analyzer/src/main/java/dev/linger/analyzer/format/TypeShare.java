package dev.linger.analyzer.format;

import dev.linger.events.Holder;
import java.util.List;
import java.util.stream.IntStream;

/** One of the commonest types under a holder. */
record TypeShare(String name, long bytes, long objects) {
  static List<TypeShare> of(Holder holder) {
    int count =
        Math.min(
            holder.types().size(),
            Math.min(holder.typeBytes().size(), holder.typeObjects().size()));
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new TypeShare(
                    holder.types().get(i), holder.typeBytes().get(i), holder.typeObjects().get(i)))
        .toList();
  }
}
