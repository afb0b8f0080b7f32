package dev.linger.it.harm;

import dev.linger.it.harness.Outcome;
import java.util.List;

/** One hostile program's runs without Linger and with it. */
public record Comparison(Outcome plain, Outcome watched) {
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

  public boolean endsAlike() {
    return plain.status() == 0 && watched.status() == 0 && output(plain).equals(output(watched));
  }

  /** Given that both runs ended alike. */
  public boolean stallsLonger() {
    return added("stallMillis") > MOST_ADDED_STALL_MILLIS;
  }

  public long added(String figure) {
    return watched.number(figure) - plain.number(figure);
  }
}
