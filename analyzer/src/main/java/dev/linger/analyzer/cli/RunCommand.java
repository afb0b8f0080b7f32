package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.process.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Runs a command under the agent, then reports. Exits as the command did.",
    customSynopsis = "linger run [-f FORMAT] [-o OUT] [--top N] [KEY=VALUE...] -- java ...",
    footerHeading = "%nExamples:%n",
    footer = {
      "  linger run -- java -jar app.jar",
      "  linger run file=soak.jfr samples=8192 -o soak.html -- java -jar app.jar",
      "  linger run -- bin/start-server.sh"
    })
final class RunCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final List<String> command;

  @Parameters(paramLabel = "KEY=VALUE", description = "Agent options.")
  List<String> options = new ArrayList<>();

  @Mixin Output output = new Output();

  /** Takes the words after {@code --}, which no parser may look at. */
  RunCommand(Terminal terminal, List<String> command) {
    this.terminal = terminal;
    this.command = command;
  }

  @Override
  public Integer call() {
    if (command.isEmpty()) {
      throw new Refusal("run needs a command after --, as in: linger run -- java -jar app.jar");
    }
    output.check(terminal, List.of());
    Launch launch = Launch.of(command, String.join(",", options));
    try {
      if (launch.recordings().isEmpty()) {
        throw new Refusal(
            "the command left no recording; its exit status was " + launch.exitStatus());
      }
      output.write(terminal, terminal.read(launch.recordings()));
    } catch (Refusal e) {
      terminal.tell(String.valueOf(e.getMessage()));
    }
    return launch.exitStatus();
  }
}
