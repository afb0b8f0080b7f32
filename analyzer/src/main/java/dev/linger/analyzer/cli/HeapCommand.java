package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "heap",
    description = "Shows what holds a running JVM's heap, with no heap dump and no sampler.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  linger heap 4711",
      "  linger heap 4711 -o heap.html",
      "  linger heap 4711 --class com.shop.Order --examples 3",
      "  linger heap 4711 gc=true cutoff=60s --format json"
    })
final class HeapCommand implements Runnable {
  private static final int MOST_EXAMPLES = 100;

  private final Terminal terminal;

  @Parameters(index = "0", paramLabel = "PID", description = "The JVM's process id.")
  long pid;

  @Parameters(
      index = "1..*",
      paramLabel = "KEY=VALUE",
      description = "The agent options gc and cutoff.")
  List<String> options = new ArrayList<>();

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

  @Mixin Output output = new Output();

  HeapCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (!output.format().showsHolders()) {
      throw new Refusal("holders have no stacks, so heap writes only text, json or html");
    }
    if (examples < 0 || examples > MOST_EXAMPLES) {
      throw new Refusal("--examples must be from 0 to " + MOST_EXAMPLES + ", not " + examples);
    }
    String name = type.strip().replaceFirst("\\.(class|java)$", "");
    output.check(terminal, List.of());
    output.writeHolders(
        terminal,
        terminal.fetch(
            pid,
            "JVM " + pid + " is searching its heap",
            file -> AttachCommand.agentIn(pid, options).heap(file, name, examples)),
        name);
  }
}
