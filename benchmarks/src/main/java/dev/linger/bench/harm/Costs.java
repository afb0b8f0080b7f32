package dev.linger.bench.harm;

import static dev.linger.bench.overhead.Table.format;

import dev.linger.bench.overhead.Spread;
import dev.linger.bench.overhead.Table;
import dev.linger.it.harm.Comparison;
import dev.linger.it.harm.HostileHost;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** What Linger has added to each program. One run's CPU time is too noisy to judge by. */
final class Costs {
  private static final double MOST_CPU_RATIO = 1.15;

  /**
   * What Linger costs once, whatever the work: its first searches, and the compiling of their code.
   * That is about as much as these programs take, so only the rest can be held to a ratio.
   */
  private static final long FIXED_CPU_MILLIS = 1_500;

  private final Map<String, List<Comparison>> runs = new LinkedHashMap<>();

  void add(HostileHost host, Comparison comparison) {
    runs.computeIfAbsent(host.name(), name -> new ArrayList<>()).add(comparison);
  }

  /** The programs whose median run took too much CPU time. */
  List<String> tooDear() {
    List<String> names = new ArrayList<>();
    runs.forEach(
        (name, all) -> {
          if (over(all, Costs::excess).median() > 0) {
            names.add(name);
          }
        });
    return names;
  }

  private static double excess(Comparison run) {
    double allowed = (MOST_CPU_RATIO - 1) * (double) run.plain().number("cpuMillis");
    return (double) run.added("cpuMillis") - allowed - FIXED_CPU_MILLIS;
  }

  Table table() {
    Table table =
        new Table(
            "Median and range", List.of("Program", "CPU ms", "Added CPU ms", "Added stall ms"));
    runs.forEach(
        (name, all) ->
            table.add(
                List.of(
                    name,
                    format(
                        "%.0f",
                        over(all, run -> (double) run.plain().number("cpuMillis")).median()),
                    over(all, run -> (double) run.added("cpuMillis")).text(0),
                    over(all, run -> (double) run.added("stallMillis")).text(0))));
    return table;
  }

  private static Spread over(List<Comparison> runs, ToDoubleFunction<Comparison> figure) {
    return Spread.of(runs.stream().mapToDouble(figure));
  }
}
