package dev.linger.it.harness;

import java.util.List;

/** What a finished process left behind. */
public record Outcome(List<String> command, int status, String out, String err) {

  /** This outcome, or an error with all the output unless the status is 0. */
  public Outcome orFail() {
    if (status != 0) {
      throw new AssertionError(toString());
    }
    return this;
  }

  /** The value of the last line {@code key=value} on standard output. */
  public String value(String key) {
    return out.lines()
        .filter(line -> line.startsWith(key + "="))
        .reduce((earlier, later) -> later)
        .orElseThrow(() -> new AssertionError("no line " + key + "= from " + this))
        .substring(key.length() + 1);
  }

  public long number(String key) {
    return Long.parseLong(value(key));
  }

  @Override
  public String toString() {
    return "%s%nexit status %d%n--- out%n%s--- err%n%s"
        .formatted(String.join(" ", command), status, out, err);
  }
}
