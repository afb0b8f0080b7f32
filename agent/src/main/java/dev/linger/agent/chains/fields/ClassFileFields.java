package dev.linger.agent.chains.fields;

import dev.linger.agent.instrument.ClassCatalog;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** The fields in the class files that the transformer saw, for where there is no native library. */
public final class ClassFileFields implements FieldSource {
  private final ClassCatalog catalog;

  public ClassFileFields(ClassCatalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public @Nullable String fieldsOf(Class<?> type) {
    return type.isHidden() ? captured(type) : catalog.fieldsOf(type);
  }

  /**
   * No transformer sees a hidden class. Reflection is safe on a lambda, whose fields' types were
   * loaded when its call site was linked.
   */
  private static String captured(Class<?> type) {
    StringBuilder fields = new StringBuilder();
    if (type.isSynthetic() && type.getName().contains("$$Lambda")) {
      for (Field field : type.getDeclaredFields()) {
        if (!field.getType().isPrimitive() && !Modifier.isStatic(field.getModifiers())) {
          fields.append(ClassCatalog.OBJECT).append(field.getName()).append('/');
        }
      }
    }
    return fields.toString();
  }
}
