package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.zip.Deflater;

/** Drops objects that the agent has sampled, walked and dumped, and names those that stay. */
public final class Forgetful {
  private static final InheritableThreadLocal<Object> INHERITED = new InheritableThreadLocal<>();
  private static final Map<String, WeakReference<Object>> DROPPED = new TreeMap<>();
  private static final List<Object> HELD = new ArrayList<>();

  private Forgetful() {}

  public static void main(String[] arguments) throws Exception {
    use();
    HELD.clear();
    Heap.survivors(DROPPED.values());
    DROPPED.values().removeIf(reference -> reference.refersTo(null));
    System.out.println("alive=" + DROPPED.keySet());
    Witness.testify();
  }

  private static void use() throws Exception {
    Sandbox loader = hold("loader", new Sandbox());
    Method make = loader.define(Shape.USUAL.classFile("Plugin")).getMethod("make", boolean.class);
    FutureTask<Void> work =
        new FutureTask<>(
            () -> {
              // Threads that the agent starts now inherit this value and the context loader.
              INHERITED.set(hold("inherited value", new Object()));
              LeakProfiler.start();
              for (int i = 0; i < 100_000; i++) {
                HELD.add(make.invoke(null, true));
              }
              hold("array", new byte[4 << 20]);
              hold("direct buffer", ByteBuffer.allocateDirect(4 << 20));
              hold("deflater", new Deflater());
              System.gc();
              LeakProfiler.dump(Path.of("held.jfr"));
              LeakProfiler.trace(DROPPED.get("array"));
              return null;
            });
    Thread thread = hold("thread", new Thread(work));
    thread.setContextClassLoader(loader);
    thread.start();
    thread.join();
    work.get();
  }

  private static <T> T hold(String name, T object) {
    HELD.add(object);
    DROPPED.put(name, new WeakReference<>(object));
    return object;
  }
}
