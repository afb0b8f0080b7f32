package dev.linger.analyzer.process;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;

/**
 * Passes this process's signals on to a child, and lives on to report. {@code sun.misc.Signal} is
 * the only way to learn which signal came; naming it in source draws a warning that nothing hides.
 */
final class SignalRelay {
  private static final List<String> SIGNALS = List.of("INT", "TERM", "HUP", "USR1");

  private final Process child;

  private SignalRelay(Process child) {
    this.child = child;
  }

  static void to(Process child) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Method handle = signal.getMethod("handle", signal, handler);
      MethodHandle relay =
          MethodHandles.lookup()
              .bind(
                  new SignalRelay(child), "relay", MethodType.methodType(void.class, Object.class));
      for (String name : SIGNALS) {
        try {
          handle.invoke(
              null,
              signal.getConstructor(String.class).newInstance(name),
              MethodHandleProxies.asInterfaceInstance(handler, relay));
        } catch (InvocationTargetException ignored) {
          // This system has no such signal.
        }
      }
    } catch (ReflectiveOperationException e) {
      Runtime.getRuntime().addShutdownHook(new Thread(child::destroy));
    }
  }

  void relay(Object signal) {
    if (child.isAlive()) {
      String name = signal.toString().substring("SIG".length());
      try {
        new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + child.pid()).start();
      } catch (IOException e) {
        // Without a shell only TERM can be sent. Windows gives Ctrl-C to the child by itself.
        if (child.supportsNormalTermination() && !name.equals("USR1")) {
          child.destroy();
        }
      }
    }
  }
}
