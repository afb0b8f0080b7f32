package dev.linger.it.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.linger.programs.Workload;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/** Leaks through a class, a method and a thread whose names are as bad as the JVM allows. */
final class OddNames {
  static final String CLASS = "<img src=x onerror=\"alert(1)\">\n\033c";
  static final String METHOD = "m'\"&amp\n\033c {{x}}";
  static final String THREAD = "</script><script>alert(2)</script>;\"\n\033[2J";

  private static final ThreadLocal<Runnable> HOLDER = new ThreadLocal<>();

  private OddNames() {}

  /** Its name and its method's are replaced in the class file, by names of the same length. */
  public static final class PlaceholderForTheNameOfThisVeryClass implements Runnable {
    private final List<Object> kept = new ArrayList<>();

    @Override
    public void run() {
      placeholderMethod();
    }

    void placeholderMethod() {
      kept.add(new byte[40_000]);
    }
  }

  private static String fit(String name, String placeholder) {
    return (name + "_".repeat(placeholder.length())).substring(0, placeholder.length());
  }

  public static void main(String[] arguments) throws Exception {
    String simple = PlaceholderForTheNameOfThisVeryClass.class.getSimpleName();
    String file;
    try (InputStream in = OddNames.class.getResourceAsStream("OddNames$" + simple + ".class")) {
      file = new String(in.readAllBytes(), ISO_8859_1);
    }
    byte[] renamed =
        file.replace(simple, fit(CLASS, simple))
            .replace("placeholderMethod", fit(METHOD, "placeholderMethod"))
            .getBytes(ISO_8859_1);
    HOLDER.set(
        (Runnable) MethodHandles.lookup().defineClass(renamed).getConstructor().newInstance());
    Thread.currentThread().setName(THREAD);
    new Workload("leak").run(step -> HOLDER.get().run());
    System.exit(0);
  }
}
