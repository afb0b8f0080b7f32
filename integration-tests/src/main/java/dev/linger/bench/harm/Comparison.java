package dev.linger.bench.harm;

import dev.linger.it.harness.Outcome;
import java.util.ArrayList;
import java.util.List;

/** One hostile program's runs without Linger and with it. */
public record Comparison(Outcome plain, Outcome watched) {
  static final double MOST_CPU_RATIO = 1.15;

  /**
   * What Linger costs once, whatever the work: its first searches, and the compiling of their code.
   * That is up to 1.5 s on two cores, about as much as these programs take, so only the rest can be
   * held to a ratio.
   */
  static final long FIXED_CPU_MILLIS = 1_500;

  static final long MOST_ADDED_STALL_MILLIS = 100;

  /** What a program has printed, less its measurements and Linger's own lines. */
  public static List<String> output(Outcome outcome) {
    return (outcome.out() + outcome.err())
        .lines()
        .filter(
            line ->
                !line.matches(
                    "(cpu|stall)Millis=\\d+|\\[linger] (leak of|malloc is not tracked).*"))
        .toList();
  }

  boolean endsAlike() {
    return plain.status() == 0 && watched.status() == 0 && output(plain).equals(output(watched));
  }

  /** What it took too much of, given that both runs ended alike. */
  List<String> excess() {
    List<String> excess = new ArrayList<>();
    if ((double) watched.number("cpuMillis")
        > MOST_CPU_RATIO * (double) plain.number("cpuMillis") + FIXED_CPU_MILLIS) {
      excess.add("CPU time");
    }
    if (watched.number("stallMillis") > plain.number("stallMillis") + MOST_ADDED_STALL_MILLIS) {
      excess.add("stall");
    }
    return excess;
  }
}
