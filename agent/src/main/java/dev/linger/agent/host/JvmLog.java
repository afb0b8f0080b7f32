package dev.linger.agent.host;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JVM's own log, which {@code -Xlog} configures. */
public final class JvmLog {
  private static final Pattern STANDARD_OUTPUT = Pattern.compile("#0: stdout (\\S+) (\\S+)");

  private JvmLog() {}

  /**
   * Keeps messages with just this tag off standard output, unless the user has set its level, and
   * tells whether that worked. The command resets the decorators, so it repeats the present ones.
   */
  public static boolean silence(String tag) {
    Matcher output = STANDARD_OUTPUT.matcher(DiagnosticCommands.run("VM.log list").orElse(""));
    return output.find()
        && (output.group(1).contains(tag)
            || DiagnosticCommands.run(
                    "VM.log output=#0 what=" + tag + "=off decorators=" + output.group(2))
                .filter(String::isBlank)
                .isPresent());
  }
}
