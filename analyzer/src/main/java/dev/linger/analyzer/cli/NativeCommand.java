package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "native",
    description = "Shows a running JVM's native memory, and loads the agent if it needs to.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  linger native 4711 summary --scale MB",
      "  linger native 4711 baseline",
      "  linger native 4711 detail.diff"
    })
final class NativeCommand implements Runnable {
  private static final List<String> QUERIES =
      List.of(
          "summary", "detail", "baseline", "summary.diff", "detail.diff", "statistics", "shutdown");

  enum Scale {
    KB,
    MB,
    GB
  }

  private final Terminal terminal;

  @Parameters(index = "0", paramLabel = "PID", description = "The JVM's process id.")
  long pid;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "QUERY",
      description =
          "summary (the default), detail, baseline, summary.diff, detail.diff, statistics or"
              + " shutdown.")
  String query = "summary";

  @Option(names = "--scale", paramLabel = "UNIT", description = "KB (the default), MB or GB.")
  Scale scale = Scale.KB;

  NativeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    String word = query.toLowerCase(Locale.ROOT);
    if (!QUERIES.contains(word)) {
      throw new Refusal("unknown query '" + query + "'; choose from " + String.join(", ", QUERIES));
    }
    terminal.relay(
        terminal.during(
            "asking JVM " + pid,
            () -> AttachCommand.agentIn(pid, List.of()).nativeMemory(word, scale.name())));
  }
}
