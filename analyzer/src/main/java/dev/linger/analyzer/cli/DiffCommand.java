package dev.linger.analyzer.cli;

import dev.linger.analyzer.model.Diff;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Shows what grew, shrank, appeared and vanished, beyond sampling noise.",
    footerHeading = "%nExamples:%n",
    footer = {"  linger diff before.jfr after.jfr", "  linger diff v1/ v2/ -o change.html"})
final class DiffCommand implements Runnable {
  private final Terminal terminal;

  @Parameters(index = "0", paramLabel = "BEFORE", description = "A recording, archive or folder.")
  Path before = Path.of("");

  @Parameters(index = "1", paramLabel = "AFTER", description = "Another.")
  Path after = Path.of("");

  @Mixin Output output = new Output();

  DiffCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    output.check(terminal, List.of(before, after));
    output.write(
        terminal,
        Diff.of(
            output.mark(terminal.read(List.of(before))),
            output.mark(terminal.read(List.of(after)))));
  }
}
