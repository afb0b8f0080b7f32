package dev.linger.analyzer.dump;

import dev.linger.analyzer.hprof.ValueType;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the JVM's own names of classes into those of the source. */
final class ClassNames {
  /** What makes each copy of a hidden class unique. */
  private static final Pattern ADDRESS = Pattern.compile("[+/]0x\\p{XDigit}+|/\\d+$");

  private ClassNames() {}

  static String readable(String internal) {
    int dimensions = 0;
    while (internal.startsWith("[", dimensions)) {
      dimensions++;
    }
    String element = dimensions == 0 ? internal : element(internal.substring(dimensions));
    return ADDRESS.matcher(element).replaceFirst("").replace('/', '.') + "[]".repeat(dimensions);
  }

  private static String element(String descriptor) {
    return Stream.of(ValueType.values())
        .filter(type -> descriptor.equals(String.valueOf(type.descriptor())))
        .map(type -> type.name().toLowerCase(Locale.ROOT))
        .findFirst()
        .orElseGet(() -> descriptor.replaceAll("^L|;$", ""));
  }

  /** Whether a stack trace leaves its frames out. The holders are method handles' own code. */
  static boolean isHidden(String internal) {
    return ADDRESS.matcher(internal).find()
        || internal.contains("$$Lambda")
        || internal.startsWith("java/lang/invoke/LambdaForm$")
        || (internal.startsWith("java/lang/invoke/") && internal.endsWith("$Holder"));
  }
}
