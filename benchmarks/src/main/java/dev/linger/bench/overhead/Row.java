package dev.linger.bench.overhead;

import dev.linger.programs.workloads.Workload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;

/** All that was measured of one workload: for each fork, its rounds. */
record Row(Workload workload, List<List<Map<Column, Slice>>> forks) {

  /** Two plain JVMs may differ by this much in a row that is published. */
  static final double MOST_NOISE = 0.03;

  /** Each fork gives the median over its rounds of the column's ratio to the plain JVM. */
  Spread ratio(Column column, ToDoubleFunction<Slice> figure) {
    return overForks(round -> of(round, column, figure) / of(round, Column.PLAIN, figure));
  }

  double value(Column column, ToDoubleFunction<Slice> figure) {
    return overForks(round -> of(round, column, figure)).median();
  }

  boolean isNoisy() {
    return Math.abs(ratio(Column.NOISE, Slice::cpuPerOperation).median() - 1) > MOST_NOISE;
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

  private Spread overForks(ToDoubleFunction<Map<Column, Slice>> figure) {
    return Spread.of(
        forks.stream()
            .mapToDouble(rounds -> Spread.of(rounds.stream().mapToDouble(figure)).median()));
  }

  private static double of(
      Map<Column, Slice> round, Column column, ToDoubleFunction<Slice> figure) {
    return figure.applyAsDouble(Objects.requireNonNull(round.get(column)));
  }
}
