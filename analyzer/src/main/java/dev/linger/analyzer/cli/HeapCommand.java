package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.model.HeapReport;
import dev.linger.analyzer.model.Report;
import dev.linger.events.heap.walk.Questions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "heap",
    description = "Shows what holds the heap of a running JVM, or of a heap dump.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  linger heap 4711",
      "  linger heap java_pid4711.hprof -o heap.html",
      "  linger heap 4711 --class com.shop.Order --examples 3",
      "  linger heap 4711 gc=true cutoff=60s --format json"
    })
final class HeapCommand implements Runnable {

  private final Terminal terminal;

  @Parameters(
      index = "0",
      paramLabel = "PID|FILE",
      description = "A JVM's process id, or a heap dump, plain or gzipped.")
  String source = "";

  @Parameters(
      index = "1..*",
      paramLabel = "KEY=VALUE",
      description = "For a JVM, the agent options gc and cutoff.")
  List<String> options = new ArrayList<>();

  @Mixin HeapOptions asked = new HeapOptions();
  @Mixin Output output = new Output();

  HeapCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    output.write(
        terminal,
        source.strip().matches("\\d{1,18}") ? ofJvm(Long.parseLong(source.strip())) : ofDump());
  }

  private HeapReport ofJvm(long pid) {
    Questions questions = asked.questions();
    output.checkForHolders(terminal, List.of());
    Report report =
        terminal.fetch(
            pid,
            "JVM " + pid + " is searching its heap",
            file ->
                AttachCommand.agentIn(pid, options)
                    .heap(file, questions.type(), questions.examples()));
    return new HeapReport(report, questions.type(), Optional.empty());
  }

  private HeapReport ofDump() {
    if (!options.isEmpty()) {
      throw new Refusal(
          "heap takes one dump and no agent options, so not '"
              + options.get(0)
              + "'; diff compares two");
    }
    Path file = TypedPath.of(source);
    output.checkForHolders(terminal, List.of(file));
    return terminal.readDump(file, asked.questions());
  }
}
