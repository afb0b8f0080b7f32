package dev.linger.analyzer.process;

import dev.linger.analyzer.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A command that has run under the agent.
 *
 * @param recordings the files that its JVMs wrote
 */
public record Launch(int exitStatus, List<Path> recordings) {
  private static final Pattern JAVA = Pattern.compile("(?i)(.*[/\\\\])?javaw?(\\.exe)?");

  /**
   * Runs a command with this process's input, output and signals, and waits for it. A command other
   * than {@code java}, such as a start script, gets the agent through the environment.
   */
  public static Launch of(List<String> command, String options) {
    boolean isJava = JAVA.matcher(command.get(0)).matches();
    // Several JVMs may start then, so their files need a name that sets them apart from others'.
    String prefix = isJava ? "" : "file=linger-" + ProcessHandle.current().pid() + "-%p.jfr,";
    try {
      AgentJar jar = AgentJar.unpackUnder(Path.of(System.getProperty("java.io.tmpdir")));
      Path file =
          Path.of(jar.recordingFile(options.isBlank() ? prefix : prefix + options))
              .toAbsolutePath();
      String flag = "-javaagent:" + jar.file().toAbsolutePath() + "=" + options + ",file=" + file;
      ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command)).inheritIO();
      if (isJava) {
        builder.command().add(1, flag);
      } else {
        builder.environment().merge("JAVA_TOOL_OPTIONS", '"' + flag + '"', (a, b) -> a + " " + b);
      }
      RecordingWatch watch = new RecordingWatch(file);
      Process child = start(builder);
      SignalRelay.to(child);
      int status = child.onExit().join().exitValue();
      return new Launch(status, watch.written(isJava ? Long.toString(child.pid()) : "\\d+"));
    } catch (IOException e) {
      throw Refusal.of("cannot run " + command.get(0) + " under the agent", e);
    }
  }

  private static Process start(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new Refusal(String.valueOf(e.getMessage()), e);
    }
  }
}
