package dev.linger.agent.host;

import java.lang.reflect.Method;
import java.util.Optional;
import jdk.internal.misc.Unsafe;

/**
 * Runs {@code jcmd} commands in this JVM. The public way is through the MBean server, and starting
 * that would fix the application's choice of log manager, so this calls the bean's native method.
 */
final class DiagnosticCommands {
  private static final String PACKAGE = "com.sun.management.internal.";

  private DiagnosticCommands() {}

  /** The command's output, or empty if this JVM cannot run it. */
  static Optional<String> run(String command) {
    try {
      PlatformBeans.loadLibrary();
      Class<?> bean = Class.forName(PACKAGE + "DiagnosticCommandImpl");
      Method execute = bean.getDeclaredMethod("executeDiagnosticCommand", String.class);
      execute.setAccessible(true);
      return Optional.ofNullable(
          (String) execute.invoke(Unsafe.getUnsafe().allocateInstance(bean), command));
    } catch (ReflectiveOperationException | LinkageError e) {
      return Optional.empty();
    }
  }
}
