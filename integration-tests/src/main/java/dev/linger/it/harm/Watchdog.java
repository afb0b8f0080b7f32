package dev.linger.it.harm;

import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import java.io.UncheckedIOException;
import java.time.Duration;

/**
 * Turns a hang into a failure with every thread's native stack. A hung JVM cannot print its own.
 */
public final class Watchdog {
  /** No hostile program takes a tenth of this. */
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private Watchdog() {}

  public static Outcome run(Jvm jvm) {
    return run(jvm, PATIENCE);
  }

  public static Outcome run(Jvm jvm, Duration patience) {
    try (Child child = jvm.start()) {
      if (child.endsWithin(patience)) {
        return child.finish();
      }
      String stacks = nativeStacks(child.pid());
      Outcome killed = child.kill();
      return new Outcome(
          killed.command(), killed.status(), killed.out(), killed.err() + "It hung.\n" + stacks);
    }
  }

  private static String nativeStacks(long pid) {
    ProcessBuilder gdb =
        new ProcessBuilder(
            "gdb",
            "-nx",
            "-batch",
            "-p",
            Long.toString(pid),
            "-ex",
            "thread apply all backtrace 24");
    try (Child debugger = Child.start(gdb.redirectErrorStream(true), PATIENCE)) {
      return debugger.finish().out();
    } catch (UncheckedIOException e) {
      return "Install gdb to see its native stacks.\n";
    }
  }
}
