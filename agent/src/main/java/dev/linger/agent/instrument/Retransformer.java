package dev.linger.agent.instrument;

import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.NativeLibrary;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Has the JVM pass loaded classes through the transformer again.
 *
 * <p>If {@link Instrumentation#retransformClasses} fails and the heap has no room for the
 * exception, the JDK throws null and the JVM crashes. So this calls JVMTI directly where it can,
 * and elsewhere leaves classes alone while the heap is nearly full.
 */
final class Retransformer {
  /** Each batch is one pause, so a large application gets several short ones. */
  private static final int BATCH = 500;

  private final Instrumentation instrumentation;
  private final NativeLibrary library;
  private final BiConsumer<String, String> onFailure;

  /** Makes one that reports each class that stays as it was, by its name and the cause. */
  Retransformer(
      Instrumentation instrumentation,
      NativeLibrary library,
      BiConsumer<String, String> onFailure) {
    this.instrumentation = instrumentation;
    this.library = library;
    this.onFailure = onFailure;
  }

  void retransform(List<Class<?>> classes) {
    for (int from = 0; from < classes.size(); from += BATCH) {
      retransformOrSplit(classes.subList(from, Math.min(classes.size(), from + BATCH)));
    }
  }

  /** One bad class fails its whole batch. */
  private void retransformOrSplit(List<Class<?>> classes) {
    if (!library.isLoaded() && !HeapRoom.awaitSome()) {
      classes.forEach(type -> onFailure.accept(type.getName(), "the heap is nearly full"));
      return;
    }
    String failure = attempt(classes.toArray(new Class<?>[0]));
    if (failure != null && classes.size() == 1) {
      onFailure.accept(classes.get(0).getName(), failure);
    } else if (failure != null) {
      retransformOrSplit(classes.subList(0, classes.size() / 2));
      retransformOrSplit(classes.subList(classes.size() / 2, classes.size()));
    }
  }

  private @Nullable String attempt(Class<?>[] classes) {
    if (library.isLoaded()) {
      int error = ClassEvents.retransform(classes);
      return error == 0 ? null : "JVMTI error " + error;
    }
    try {
      instrumentation.retransformClasses(classes);
      return null;
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      return e.getClass().getSimpleName();
    }
  }
}
