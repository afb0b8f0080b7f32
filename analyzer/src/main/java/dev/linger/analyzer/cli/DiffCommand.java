package dev.linger.analyzer.cli;

import dev.linger.analyzer.format.Format;
import dev.linger.analyzer.format.Ink;
import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.HeapDiff;
import dev.linger.analyzer.model.HeapSummary;
import dev.linger.analyzer.read.InputKind;
import dev.linger.analyzer.read.SavedHeap;
import dev.linger.events.heap.walk.Questions;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Shows what grew, shrank, appeared and vanished, beyond sampling noise.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  linger diff before.jfr after.jfr",
      "  linger diff v1/ v2/ -o change.html",
      "  linger diff monday.hprof tuesday.hprof"
    })
final class DiffCommand implements Runnable {
  private final Terminal terminal;

  @Parameters(
      index = "0",
      paramLabel = "BEFORE",
      description = "A recording, archive or folder; or a heap dump, or the JSON of heap.")
  Path before = Path.of("");

  @Parameters(index = "1", paramLabel = "AFTER", description = "Another of the same kind.")
  Path after = Path.of("");

  @Mixin Output output = new Output();

  DiffCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (InputKind.of(before) != InputKind.OTHER || InputKind.of(after) != InputKind.OTHER) {
      compareHeaps();
      return;
    }
    output.check(terminal, List.of(before, after));
    output.write(
        terminal,
        Diff.of(
            output.mark(terminal.read(List.of(before))),
            output.mark(terminal.read(List.of(after)))));
  }

  private void compareHeaps() {
    output.checkForHolders(terminal, List.of(before, after));
    Stream.of(before, after)
        .filter(side -> InputKind.of(side) != InputKind.JSON)
        .forEach(InputKind::requireHeapDump);
    output.write(terminal, HeapDiff.of(summary(before), summary(after)));
  }

  /** A dump goes the way of a saved result, so that both give the same. */
  private HeapSummary summary(Path side) {
    if (InputKind.of(side) == InputKind.JSON) {
      return SavedHeap.read(side);
    }
    byte[] json =
        Format.JSON.write(
            output.mark(terminal.readDump(side, Questions.asked("", 0))), Ink.PLAIN, 0);
    return SavedHeap.parse(side.toString(), new String(json, StandardCharsets.UTF_8));
  }
}
