package dev.linger.junit;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * The JVM's exact count of live bytes by type. Samples cannot see objects from before sampling
 * began die, so a cache that replaces those seems to grow. This shows that it does not.
 */
final class ClassHistogram {
  private static final Pattern ROW = Pattern.compile("(?m)^ *\\d+: +\\d+ +(\\d+) +(\\[*)(\\S+)");
  private static final Map<String, String> PRIMITIVES =
      Map.of(
          "Z", "boolean", "B", "byte", "C", "char", "S", "short", "I", "int", "J", "long", "F",
          "float", "D", "double");

  private ClassHistogram() {}

  /** Goes to a file, since on the heap it would count in the next one. */
  static void take(Path file) throws IOException {
    try {
      Object histogram =
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "gcClassHistogram",
                  new Object[] {new String[0]},
                  new String[] {String[].class.getName()});
      Files.writeString(file, histogram.toString());
    } catch (JMException e) {
      throw new IllegalStateException("this JVM gives no class histogram", e);
    }
  }

  /** Bytes by type, as Java source spells it. */
  static Map<String, Long> parse(String histogram) {
    Map<String, Long> bytes = new HashMap<>();
    ROW.matcher(histogram)
        .results()
        .forEach(
            row -> {
              int dimensions = row.group(2).length();
              String name = row.group(3);
              String element =
                  dimensions == 0
                      ? name
                      : PRIMITIVES.getOrDefault(name, name.replaceAll("^L|;$", ""));
              bytes.merge(
                  element + "[]".repeat(dimensions), Long.parseLong(row.group(1)), Long::sum);
            });
    return bytes;
  }
}
