package dev.linger.programs.hardening;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs every {@link Shape}, and the odd code that javac itself writes, and prints the results. */
public final class OddBytecode {
  private OddBytecode() {}

  static class Box {
    final Object content;

    Box(Object content) {
      this.content = content;
    }
  }

  /** Allocates while {@code this} is not yet initialised, once even an object of its own class. */
  static final class Crate extends Box {
    Crate(boolean nested) {
      this(nested ? new Crate(false).content : new ArrayList<String>(), new int[2][3]);
    }

    Crate(Object content, int[][] grid) {
      super(new Box(new ArrayList<>(List.of(content, grid.length))).content);
    }
  }

  public static void main(String[] arguments) throws Exception {
    for (Shape shape : Shape.values()) {
      Sandbox sandbox = new Sandbox();
      System.out.println(shape + "=" + run(sandbox, shape) + " " + sandbox.refused());
    }
    System.out.println("super=" + new Crate(true).content);
    System.out.println("spilled=" + spilled("7") + spilled("seven"));
    Witness.testify();
  }

  private static String run(Sandbox sandbox, Shape shape) throws ReflectiveOperationException {
    try {
      Method make = sandbox.define(shape.classFile("Odd")).getMethod("make", boolean.class);
      return Arrays.deepToString(new Object[] {make.invoke(null, true), make.invoke(null, false)});
    } catch (UnsupportedClassVersionError e) {
      return "unsupported";
    }
  }

  /** A handler among the arguments makes javac move the unfinished object into locals. */
  private static Object spilled(String text) {
    return new Box(
            switch (text.length()) {
              case 0 -> new Object();
              default -> {
                try {
                  yield Integer.valueOf(text);
                } catch (NumberFormatException e) {
                  yield new StringBuilder(text).reverse();
                }
              }
            })
        .content;
  }
}
