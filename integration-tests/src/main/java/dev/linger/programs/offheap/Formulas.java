package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Compiles each formula to a hidden class, which could be unloaded if a list did not keep it. */
public final class Formulas {
  private static final List<Class<?>> COMPILED = new ArrayList<>();

  private Formulas() {}

  /** What a compiled formula looks like. */
  static final class Template {
    private Template() {}

    static double evaluate(double x, double y) {
      return Math.hypot(Math.sin(x), Math.cos(y)) + Math.log(Math.abs(x) + Math.exp(y));
    }
  }

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    byte[] classFile;
    try (InputStream in = Formulas.class.getResourceAsStream("Formulas$Template.class")) {
      classFile = Objects.requireNonNull(in).readAllBytes();
    }
    workload.run(
        step -> {
          for (int i = 0; i < 4; i++) {
            COMPILED.add(compile(classFile));
          }
          if (!workload.leaks()) {
            COMPILED.clear();
          }
        });
  }

  private static Class<?> compile(byte[] classFile) throws IllegalAccessException {
    return MethodHandles.lookup().defineHiddenClass(classFile, true).lookupClass();
  }
}
