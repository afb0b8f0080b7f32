package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.read.InputKind;
import dev.linger.analyzer.read.Span;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Gives the verdict and ranks the suspects.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  linger report linger-4711.jfr",
      "  linger report app.jfr.gz -o app.html",
      "  linger report recordings/ --format json",
      "  linger report soak.jfr --from 10m --until -2m",
      "  linger report app.jfr --format pprof -o app.pb.gz"
    })
final class ReportCommand implements Runnable {
  private final Terminal terminal;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "Recordings, gzip or zip archives, or folders. Several are merged. Or one heap dump, as for heap.")
  List<Path> files = new ArrayList<>();

  @Mixin SpanOptions part = new SpanOptions();

  @Mixin HeapOptions asked = new HeapOptions();
  @Mixin Output output = new Output();

  ReportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (files.size() == 1 && InputKind.of(files.get(0)) == InputKind.HEAP_DUMP) {
      if (!part.span().equals(Span.WHOLE)) {
        throw new Refusal("a heap dump shows one moment, so it takes no --from or --until");
      }
      output.checkForHolders(terminal, files);
      output.write(terminal, terminal.readDump(files.get(0), asked.questions()));
      return;
    }
    if (asked.isGiven()) {
      throw new Refusal("--class and --examples need a heap dump, or linger heap PID");
    }
    output.check(terminal, files);
    output.write(terminal, terminal.read(files, part.span()));
  }
}
