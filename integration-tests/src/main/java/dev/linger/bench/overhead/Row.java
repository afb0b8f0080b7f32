package dev.linger.bench.overhead;

import dev.linger.bench.overhead.workloads.Workload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** All that was measured of one workload: for each fork, its rounds. */
record Row(Workload workload, List<List<Map<Column, Slice>>> forks) {

  /** For each fork, the median over its rounds of the column's ratio to the plain JVM. */
  DoubleStream ratios(Column column, ToDoubleFunction<Slice> figure) {
    return perFork(round -> of(round, column, figure) / of(round, Column.PLAIN, figure));
  }

  double ratio(Column column, ToDoubleFunction<Slice> figure) {
    return median(ratios(column, figure));
  }

  double value(Column column, ToDoubleFunction<Slice> figure) {
    return median(perFork(round -> of(round, column, figure)));
  }

  /** The largest share of any column's slices for which the JIT was still at work. */
  double compilerShare() {
    List<Map<Column, Slice>> rounds = forks.stream().flatMap(List::stream).toList();
    return rounds.get(0).keySet().stream()
        .flatMapToDouble(
            column ->
                rounds.stream()
                    .mapToDouble(round -> of(round, column, Slice::compilerShare))
                    .average()
                    .stream())
        .max()
        .orElseThrow();
  }

  static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private DoubleStream perFork(ToDoubleFunction<Map<Column, Slice>> figure) {
    return forks.stream().mapToDouble(rounds -> median(rounds.stream().mapToDouble(figure)));
  }

  private static double of(
      Map<Column, Slice> round, Column column, ToDoubleFunction<Slice> figure) {
    return figure.applyAsDouble(Objects.requireNonNull(round.get(column)));
  }
}
