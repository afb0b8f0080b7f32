package dev.linger.agent.chains.fields;

import dev.linger.agent.instrument.ClassCatalog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names a class's own reference fields without loading their types, which reflection would do. */
public interface FieldSource {
  /**
   * The fields in the form of {@link ClassCatalog#fieldsOf}, or null if they are not known. The
   * static ones are all there, in the order of their declaration. A field that holds a number must
   * never be among them, since the JVM would crash on reading it.
   */
  @Nullable String fieldsOf(Class<?> type);

  /** The names of its boolean instance fields, as far as they are known. */
  default List<String> booleansOf(Class<?> type) {
    return List.of();
  }
}
