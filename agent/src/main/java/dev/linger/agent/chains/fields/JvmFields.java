package dev.linger.agent.chains.fields;

import dev.linger.agent.instrument.ClassCatalog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields that the JVM itself has for a class, whoever made or changed it. */
public final class JvmFields implements FieldSource {
  @Override
  public @Nullable String fieldsOf(Class<?> type) {
    String declared = declaredFields(type);
    return declared == null ? null : references(declared);
  }

  @Override
  public List<String> booleansOf(Class<?> type) {
    String declared = declaredFields(type);
    return declared == null ? List.of() : booleans(declared);
  }

  static List<String> booleans(String declared) {
    List<String> names = new ArrayList<>();
    for (int at = 0; at < declared.length(); at = declared.indexOf('/', at + 3) + 1) {
      if (declared.startsWith("iZ", at)) {
        names.add(declared.substring(at + 3, declared.indexOf('/', at + 3)));
      }
    }
    names.removeIf(ambiguous(declared)::contains);
    return names;
  }

  /** An instance field is looked up by name, and an obfuscator may give a number the same one. */
  private static Set<String> ambiguous(String declared) {
    Set<String> names = new HashSet<>();
    Set<String> ambiguous = new HashSet<>();
    for (int at = 0; at < declared.length(); at = declared.indexOf('/', at + 3) + 1) {
      String name = declared.substring(at + 3, declared.indexOf('/', at + 3));
      if (!names.add(name)) {
        ambiguous.add(name);
      }
    }
    return ambiguous;
  }

  static String references(String declared) {
    StringBuilder references = new StringBuilder();
    Set<String> ambiguous = ambiguous(declared);
    for (int at = 0; at < declared.length(); at = declared.indexOf('/', at + 3) + 1) {
      String name = declared.substring(at + 3, declared.indexOf('/', at + 3));
      char first = declared.charAt(at + 1);
      boolean isStatic = declared.charAt(at) == 's';
      if (isReference(first) && (isStatic || !ambiguous.contains(name))) {
        boolean primitiveArray = first == '[' && !isReference(declared.charAt(at + 2));
        char ofInstance = primitiveArray ? ClassCatalog.PRIMITIVE_ARRAY : ClassCatalog.OBJECT;
        references.append(isStatic ? ClassCatalog.STATIC : ofInstance);
        references.append(name).append('/');
      }
    }
    return references.toString();
  }

  private static boolean isReference(char descriptor) {
    return descriptor == 'L' || descriptor == '[';
  }

  /**
   * For each field: {@code s} if it is static or else {@code i}, the first two characters of its
   * descriptor, its name and a slash. Null for a class that is not linked yet.
   */
  private static native @Nullable String declaredFields(Class<?> type);
}
