package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.lang.reflect.Method;

/** Foreign-memory arenas that are never closed. They need JDK 21, hence the reflection. */
public final class Arenas {
  private Arenas() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    Class<?> arenas = Class.forName("java.lang.foreign.Arena");
    workload.run(
        step -> {
          for (int i = 0; i < 2; i++) {
            AutoCloseable arena = (AutoCloseable) arenas.getMethod("ofConfined").invoke(null);
            decodeFrame(arenas.getMethod("allocate", long.class), arena);
            if (!workload.leaks()) {
              arena.close();
            }
          }
        });
  }

  private static void decodeFrame(Method allocate, AutoCloseable arena)
      throws ReflectiveOperationException {
    allocate.invoke(arena, 25_000L);
  }
}
