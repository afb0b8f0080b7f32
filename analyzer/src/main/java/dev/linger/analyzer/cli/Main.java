package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.format.Ink;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code linger.jar}. */
@Command(
    name = "linger",
    description = "Finds memory leaks in JVMs, on and off the heap.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  linger run -- java -jar app.jar",
      "  linger heap 4711",
      "  linger heap java_pid4711.hprof",
      "  linger attach 4711 start",
      "  linger attach 4711 dump -o app.jfr",
      "  linger report app.jfr --format html -o app.html",
      "",
      "Exit status: 0 success, 1 check found a leak, 2 bad usage or unreadable input,",
      "3 check could not tell."
    })
public final class Main {
  static final int REFUSED = 2;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(Terminal.ofProcess(), arguments));
  }

  static int run(Terminal terminal, String... arguments) {
    List<String> words = List.of(arguments);
    boolean runs = words.contains("--") && words.get(0).equalsIgnoreCase("run");
    int own = runs ? words.indexOf("--") : words.size();
    List<String> command = words.stream().skip(own + 1L).toList();
    CommandLine line =
        new CommandLine(new Main())
            .addSubcommand(new ReportCommand(terminal))
            .addSubcommand(new CheckCommand(terminal))
            .addSubcommand(new DiffCommand(terminal))
            .addSubcommand(new RunCommand(terminal, command))
            .addSubcommand(new AttachCommand(terminal))
            .addSubcommand(new HeapCommand(terminal))
            .addSubcommand(new NativeCommand(terminal))
            .addSubcommand(new CompletionCommand())
            .registerConverter(Path.class, TypedPath::of)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setSubcommandsCaseInsensitive(true)
            .setOut(new PrintWriter(terminal.out, true, StandardCharsets.UTF_8))
            .setColorScheme(
                CommandLine.Help.defaultColorScheme(
                    terminal.ink == Ink.COLOUR ? Ansi.ON : Ansi.OFF))
            .setParameterExceptionHandler((e, ignored) -> refuse(terminal, usage(e)))
            .setExecutionExceptionHandler((e, failed, parsed) -> refuse(terminal, describe(e)));
    line.getCommandSpec().version("linger " + Main.class.getPackage().getImplementationVersion());
    try {
      return line.execute(Arrays.copyOf(arguments, own));
    } catch (OutOfMemoryError e) {
      return refuse(terminal, "this needs a larger -Xmx");
    }
  }

  private static String usage(ParameterException e) {
    String command = e.getCommandLine().getCommandSpec().qualifiedName();
    String choices = String.join(", ", e.getCommandLine().getSubcommands().keySet());
    return e.getMessage()
        + (choices.isEmpty() ? "" : "; the commands are " + choices)
        + " (see "
        + command
        + " --help)";
  }

  private static String describe(Exception e) {
    return e instanceof Refusal || e instanceof CommandLine.TypeConversionException
        ? String.valueOf(e.getMessage())
        : "unexpected failure: " + e;
  }

  private static int refuse(Terminal terminal, String message) {
    terminal.tell(message);
    return REFUSED;
  }
}
