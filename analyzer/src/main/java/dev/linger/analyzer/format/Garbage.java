package dev.linger.analyzer.format;

import dev.linger.analyzer.model.Instance;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** The samples of the garbage history that share a type and a caller. */
record Garbage(String what, long samples, long longestLife) {
  /** The most frequent first. */
  static List<Garbage> of(Instance jvm) {
    return jvm.garbage().stream()
        .collect(
            Collectors.groupingBy(
                sample -> sample.site().type() + " at " + sample.site().caller(),
                LinkedHashMap::new,
                Collectors.summarizingLong(s -> Math.max(0, s.goneAt() - s.bornAt()))))
        .entrySet()
        .stream()
        .map(row -> new Garbage(row.getKey(), row.getValue().getCount(), row.getValue().getMax()))
        .sorted(Comparator.comparingLong(Garbage::samples).reversed())
        .toList();
  }
}
