package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Prints what of the JDK this application may reach, and what the agent would hand to it. */
public final class Curious {
  private static final Pattern POWERFUL =
      Pattern.compile("Unsafe|Instrumentation|Lookup|jdk\\.internal\\.");

  private Curious() {}

  public static void main(String[] arguments) throws Exception {
    Module self = Curious.class.getModule();
    boolean hasAgent = arguments.length > 0 && LeakProfiler.start();
    Set<String> reachable = new TreeSet<>();
    for (Module module : ModuleLayer.boot().modules()) {
      for (String name : module.getPackages()) {
        if (module.isOpen(name, self)) {
          reachable.add("open " + name);
        } else if (module.isExported(name, self) && !module.isExported(name)) {
          reachable.add("exported " + name);
        }
      }
    }
    System.out.println("reachable=" + reachable);
    if (hasAgent) {
      examineAgent(self, List.of(arguments));
    }
    Witness.testify();
  }

  private static void examineAgent(Module self, List<String> classes) throws Exception {
    Module engine =
        Class.forName("java.lang.LingerHook")
            .getMethod("engine")
            .invoke(null)
            .getClass()
            .getModule();
    System.out.println("engine=" + engine.getName());
    System.out.println(
        "opened=" + engine.getPackages().stream().filter(p -> engine.isOpen(p, self)).toList());
    Set<String> handedOut = new TreeSet<>();
    for (String name : classes) {
      Class<?> type = Class.forName(name);
      for (Field field : type.getDeclaredFields()) {
        if (POWERFUL.matcher(field.getType().getName()).find() && field.trySetAccessible()) {
          handedOut.add(field.toString());
        }
      }
      for (Method method : type.getDeclaredMethods()) {
        if (POWERFUL.matcher(method.getReturnType().getName()).find()
            && method.trySetAccessible()) {
          handedOut.add(method.toString());
        }
      }
    }
    System.out.println("handedOut=" + handedOut);
  }
}
