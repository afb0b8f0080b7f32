package dev.linger.bench;

import dev.linger.it.harness.Jdk;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import joptsimple.OptionException;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/** A benchmark's options. All take {@code --help} and {@code --jdks} or {@code --jdk}. */
public final class CommandLine {
  private final OptionParser parser = new OptionParser();
  private final OptionSpec<Void> help = parser.accepts("help", "Print this help").forHelp();
  private final OptionSpec<Integer> features;

  public CommandLine() {
    features = numbers("jdks", "Feature versions; all by default");
  }

  private CommandLine(String name, String description) {
    features = parser.accepts(name, description).withRequiredArg().ofType(Integer.class);
  }

  /** For a benchmark that runs on the first of {@link #jdks}. */
  public static CommandLine forOneJdk() {
    return new CommandLine("jdk", "Feature version; the oldest by default");
  }

  public OptionSpec<Void> flag(String name, String description) {
    return parser.accepts(name, description);
  }

  public OptionSpec<Integer> numbers(String name, String description, Integer... defaults) {
    return parser
        .accepts(name, description)
        .withRequiredArg()
        .ofType(Integer.class)
        .withValuesSeparatedBy(',')
        .defaultsTo(defaults);
  }

  public OptionSpec<String> texts(String name, String description, String... defaults) {
    return parser.accepts(name, description).withRequiredArg().defaultsTo(defaults);
  }

  /** Exits after the help, or with one line on bad usage. */
  public OptionSet parse(String[] args) throws IOException {
    try {
      OptionSet options = parser.parse(args);
      if (options.has(help)) {
        parser.printHelpOn(System.out);
        System.exit(0);
      }
      if (!options.nonOptionArguments().isEmpty()) {
        throw refuse("unexpected argument " + options.nonOptionArguments().get(0));
      }
      for (List<?> values : options.asMap().values()) {
        if (values.stream().anyMatch(value -> value instanceof Integer number && number < 1)) {
          throw refuse("numbers must be positive: " + values);
        }
      }
      return options;
    } catch (OptionException e) {
      throw refuse(String.valueOf(e.getMessage()));
    }
  }

  public List<Jdk> jdks(OptionSet options) {
    List<Jdk> found = Jdk.all();
    if (!options.has(features)) {
      return found;
    }
    return options.valuesOf(features).stream()
        .map(
            feature ->
                found.stream()
                    .filter(jdk -> jdk.feature() == feature)
                    .findFirst()
                    .orElseThrow(
                        () ->
                            refuse(
                                "no JDK "
                                    + feature
                                    + " among "
                                    + found
                                    + "; add it to LINGER_JDKS")))
        .toList();
  }

  /** Reads a time such as {@code 40s}, {@code 15m} or {@code 2h}. */
  public static Duration duration(String text) {
    if (!text.matches("[1-9]\\d{0,5}[smh]")) {
      throw refuse(text + " is not a time such as 40s, 15m or 2h");
    }
    return Duration.parse("PT" + text);
  }

  /**
   * Prints the reason and exits. The result is only there to be thrown, for the compiler's sake.
   */
  public static IllegalArgumentException refuse(String reason) {
    System.err.println("benchmark: " + reason);
    System.exit(2);
    return new IllegalArgumentException(reason);
  }
}
