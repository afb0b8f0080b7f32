package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.process.RemoteAgent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "attach",
    description = "Controls a running JVM, and loads the agent if it needs to.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  linger attach 4711 start",
      "  linger attach 4711 start samples=8192 native=summary",
      "  linger attach 4711 status",
      "  linger attach 4711 report -o app.html",
      "  linger attach 4711 dump gc=true cutoff=60s -o app.jfr",
      "  linger attach 4711 stop"
    })
final class AttachCommand implements Runnable {
  enum Action {
    START,
    STOP,
    SUSPEND,
    RESUME,
    STATUS,
    DUMP,
    REPORT
  }

  private final Terminal terminal;

  @Parameters(index = "0", paramLabel = "PID", description = "The JVM's process id.")
  long pid;

  @Parameters(
      index = "1",
      paramLabel = "ACTION",
      description = "start, stop, suspend, resume, status, dump or report.")
  Action action = Action.STATUS;

  @Parameters(
      index = "2..*",
      paramLabel = "KEY=VALUE",
      description = "Agent options for start; gc and cutoff for dump and report.")
  List<String> options = new ArrayList<>();

  @Mixin Output output = new Output();

  AttachCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  /** The agent in a process, or a refusal if this Java runtime cannot attach. */
  static RemoteAgent agentIn(long pid, List<String> options) {
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      throw new Refusal("this Java runtime lacks the module jdk.attach; run linger with a JDK");
    }
    return RemoteAgent.in(pid, String.join(",", options));
  }

  @Override
  public void run() {
    Path file = output.file;
    if (action == Action.REPORT) {
      output.check(terminal, List.of());
      output.write(
          terminal,
          terminal.fetch(
              pid,
              "JVM " + pid + " is searching its heap",
              dump -> agentIn(pid, options).dump(dump)));
    } else if (output.format != null || !output.packages.isEmpty()) {
      throw new Refusal("--format and --packages go with report");
    } else if (file == null) {
      String command = action.name().toLowerCase(Locale.ROOT);
      terminal.relay(
          terminal.during("waiting for JVM " + pid, () -> agentIn(pid, options).send(command)));
    } else if (action == Action.DUMP) {
      Output.requireWritable(file);
      try (Progress unused = terminal.progress("JVM " + pid + " is searching its heap")) {
        agentIn(pid, options).dump(file.toAbsolutePath());
      }
      terminal.relay(file.toAbsolutePath().toString());
    } else {
      throw new Refusal(
          "-o goes with dump and report; for the agent's own file, use start file=" + file);
    }
  }
}
