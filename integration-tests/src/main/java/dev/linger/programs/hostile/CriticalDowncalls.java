package dev.linger.programs.hostile;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.Optional;

/**
 * One thread allocates under a library's mutex, and another waits for that mutex in a critical
 * downcall, which no pause can interrupt. It needs JDK 22, and so uses reflection.
 */
public final class CriticalDowncalls {
  private static final String FOREIGN = "java.lang.foreign.";

  static volatile Object garbage = "";

  private CriticalDowncalls() {}

  public static void main(String[] arguments) throws Throwable {
    Hazards.allocateAndFree(1);
    MethodHandle allocate = downcall("allocate_under_lock", false);
    MethodHandle wait = downcall("wait_for_lock", true);
    Measured.onceQuiet(
        () -> {
          Thread waiter = Measured.inBackground(() -> repeat(wait));
          Thread allocator = Measured.inBackground(() -> repeat(allocate));
          for (int i = 0; i < 3_000_000; i++) {
            garbage = new byte[1000];
          }
          allocator.join();
          waiter.join();
        });
  }

  private static void repeat(MethodHandle call) throws Throwable {
    for (int i = 0; i < 3_000_000; i++) {
      call.invokeExact();
    }
  }

  private static MethodHandle downcall(String name, boolean critical)
      throws ReflectiveOperationException {
    Class<?> lookup = Class.forName(FOREIGN + "SymbolLookup");
    Class<?> linker = Class.forName(FOREIGN + "Linker");
    Class<?> option = Class.forName(FOREIGN + "Linker$Option");
    Class<?> descriptor = Class.forName(FOREIGN + "FunctionDescriptor");
    Object noLayouts = Array.newInstance(Class.forName(FOREIGN + "MemoryLayout"), 0);
    Object options = Array.newInstance(option, critical ? 1 : 0);
    if (critical) {
      Array.set(options, 0, option.getMethod("critical", boolean.class).invoke(null, false));
    }
    Object found =
        lookup
            .getMethod("find", String.class)
            .invoke(lookup.getMethod("loaderLookup").invoke(null), name);
    return (MethodHandle)
        linker
            .getMethod(
                "downcallHandle",
                Class.forName(FOREIGN + "MemorySegment"),
                descriptor,
                options.getClass())
            .invoke(
                linker.getMethod("nativeLinker").invoke(null),
                ((Optional<?>) found).orElseThrow(),
                descriptor.getMethod("ofVoid", noLayouts.getClass()).invoke(null, noLayouts),
                options);
  }
}
