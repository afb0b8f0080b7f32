package dev.linger.agent.chains.fields;

import dev.linger.agent.instrument.ClassCatalog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields that the JVM itself has for a class, whoever made or changed it. */
public final class JvmFields implements FieldSource {
  /** Where the name begins in what {@link #declaredFields} gives for a field. */
  private static final int NAME = 3;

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
    for (String field : usable(declared)) {
      if (field.startsWith("iZ")) {
        names.add(field.substring(NAME));
      }
    }
    return names;
  }

  static String references(String declared) {
    StringBuilder references = new StringBuilder();
    for (String field : usable(declared)) {
      if (isReference(field.charAt(1))) {
        boolean primitiveArray = field.charAt(1) == '[' && !isReference(field.charAt(2));
        char ofInstance = primitiveArray ? ClassCatalog.PRIMITIVE_ARRAY : ClassCatalog.OBJECT;
        references.append(isStatic(field) ? ClassCatalog.STATIC : ofInstance);
        references.append(field.substring(NAME)).append('/');
      }
    }
    return references.toString();
  }

  /** An instance field is looked up by name, and an obfuscator may give a number the same one. */
  private static List<String> usable(String declared) {
    List<String> fields = new ArrayList<>();
    Set<String> names = new HashSet<>();
    Set<String> ambiguous = new HashSet<>();
    for (int at = 0, end; at < declared.length(); at = end + 1) {
      end = declared.indexOf('/', at + NAME);
      fields.add(declared.substring(at, end));
      String name = declared.substring(at + NAME, end);
      if (!names.add(name)) {
        ambiguous.add(name);
      }
    }
    if (!ambiguous.isEmpty()) {
      fields.removeIf(field -> !isStatic(field) && ambiguous.contains(field.substring(NAME)));
    }
    return fields;
  }

  private static boolean isStatic(String field) {
    return field.charAt(0) == 's';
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
