package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.ToIntFunction;

/** Makes a lambda's hidden class for each use of a getter. The application's loader keeps them. */
public final class Accessors {
  private Accessors() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    ToIntFunction<String> cached = accessor();
    workload.run(
        step -> {
          for (int i = 0; i < 3; i++) {
            if ((workload.leaks() ? accessor() : cached).applyAsInt("four") != 4) {
              throw new IllegalStateException("the accessor is wrong");
            }
          }
        });
  }

  @SuppressWarnings("unchecked")
  private static ToIntFunction<String> accessor() {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try {
      MethodHandle getter =
          lookup.findVirtual(String.class, "length", MethodType.methodType(int.class));
      return (ToIntFunction<String>)
          LambdaMetafactory.metafactory(
                  lookup,
                  "applyAsInt",
                  MethodType.methodType(ToIntFunction.class),
                  MethodType.methodType(int.class, Object.class),
                  getter,
                  getter.type())
              .getTarget()
              .invoke();
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
