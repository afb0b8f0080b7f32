package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.process.RemoteAgent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "attach",
    description = "Controls a running JVM, and loads the agent if it needs to.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  linger attach 4711 start",
      "  linger attach 4711 start samples=8192 native=summary",
      "  linger attach 4711 dump -o app.jfr",
      "  linger attach 4711 stop"
    })
final class AttachCommand implements Runnable {
  enum Action {
    START,
    STOP,
    SUSPEND,
    RESUME,
    STATUS,
    DUMP
  }

  private final Terminal terminal;

  @Parameters(index = "0", paramLabel = "PID", description = "The JVM's process id.")
  long pid;

  @Parameters(
      index = "1",
      paramLabel = "ACTION",
      description = "start, stop, suspend, resume, status or dump.")
  Action action = Action.STATUS;

  @Parameters(index = "2..*", paramLabel = "KEY=VALUE", description = "Agent options, for start.")
  List<String> options = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Where dump writes. Default: the agent's own file.")
  @Nullable Path file;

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
    if (file == null) {
      terminal.relay(agentIn(pid, options).send(action.name().toLowerCase(Locale.ROOT)));
      return;
    }
    if (action != Action.DUMP) {
      throw new Refusal("-o goes with dump; for the agent's own file, use start file=" + file);
    }
    Output.requireWritable(file);
    agentIn(pid, options).dump(file.toAbsolutePath());
    terminal.relay(file.toAbsolutePath().toString());
  }
}
