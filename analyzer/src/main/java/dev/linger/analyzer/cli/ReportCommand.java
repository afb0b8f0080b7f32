package dev.linger.analyzer.cli;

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
      description = "Recordings, gzip or zip archives, or folders. Several are merged.")
  List<Path> files = new ArrayList<>();

  @Mixin SpanOptions part = new SpanOptions();

  @Mixin Output output = new Output();

  ReportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    output.check(terminal, files);
    output.write(terminal, terminal.read(files, part.span()));
  }
}
