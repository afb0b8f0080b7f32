package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.io.Closeable;
import java.io.DataInput;
import java.io.Flushable;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;

/** Lists a proxy's interfaces in a new order each time, and each order is another proxy class. */
public final class RemoteStubs {
  private static final List<Class<?>> INTERFACES =
      List.of(
          Runnable.class,
          Closeable.class,
          Flushable.class,
          Callable.class,
          Executor.class,
          Readable.class,
          Appendable.class,
          DataInput.class,
          Cloneable.class);

  private RemoteStubs() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    Random order = new Random(1);
    workload.run(
        step -> {
          List<Class<?>> interfaces = new ArrayList<>(INTERFACES);
          if (workload.leaks()) {
            Collections.shuffle(interfaces, order);
          }
          ((Runnable) stub(interfaces)).run();
        });
  }

  private static Object stub(List<Class<?>> interfaces) {
    return Proxy.newProxyInstance(
        RemoteStubs.class.getClassLoader(),
        interfaces.toArray(Class<?>[]::new),
        (proxy, method, arguments) -> null);
  }
}
