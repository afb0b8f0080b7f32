package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import dev.linger.events.heap.walk.Questions;
import picocli.CommandLine.Option;

/** The options that ask more of a search. */
final class HeapOptions {
  private static final int MOST_EXAMPLES = 100;

  @Option(
      names = "--class",
      paramLabel = "NAME",
      description = "Also show who holds the objects of this class, by path.")
  String type = "";

  @Option(
      names = "--examples",
      paramLabel = "N",
      description =
          "Also print N keys or names from each large holder. They are the application's data.")
  int examples;

  boolean isGiven() {
    return !type.isEmpty() || examples != 0;
  }

  Questions questions() {
    if (examples < 0 || examples > MOST_EXAMPLES) {
      throw new Refusal("--examples must be from 0 to " + MOST_EXAMPLES + ", not " + examples);
    }
    return Questions.asked(type.strip().replaceFirst("\\.(class|java)$", ""), examples);
  }
}
