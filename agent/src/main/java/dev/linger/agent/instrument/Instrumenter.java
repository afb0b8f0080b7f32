package dev.linger.agent.instrument;

import dev.linger.Options;
import dev.linger.agent.host.CompilerDirectives;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.IntConsumer;

/** Installs the transformer, and brings the classes that are already loaded under it. */
public final class Instrumenter {
  /** Each batch is one pause, so a large application gets several short ones. */
  private static final int BATCH = 1_000;

  private static final Set<String> URGENT_CLASSES =
      Set.of(
          "java.lang.Shutdown",
          "java.lang.String",
          "java.lang.StringLatin1",
          "java.lang.StringUTF16",
          "java.lang.StringConcatHelper",
          "java.lang.StringBuilder",
          "java.lang.AbstractStringBuilder",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Double",
          "java.lang.invoke.DirectMethodHandle",
          "java.nio.HeapByteBuffer",
          "java.util.Arrays",
          "jdk.internal.reflect.NativeConstructorAccessorImpl");

  private final Instrumentation instrumentation;
  private final ClassCatalog catalog;
  private final Transformer transformer;
  private final Set<Class<?>> attempted = Collections.newSetFromMap(new WeakHashMap<>());

  /** How much of the application has hooks. */
  public record Coverage(long instrumented, long failed, long skippedMethods, String lastFailure) {}

  public Instrumenter(
      Instrumentation instrumentation, ClassCatalog catalog, IntConsumer points, Options options) {
    this.instrumentation = instrumentation;
    this.catalog = catalog;
    this.transformer = new Transformer(catalog, points, new Scope(options));
  }

  /**
   * Installs the transformer, and gives hooks to the loaded classes that allocate most of what
   * applications keep. That is quick; {@link #catchUp} does the rest.
   */
  public synchronized void install(Options options) {
    CompilerDirectives.add();
    warmUp(options);
    instrumentation.addTransformer(transformer, true);
    List<Class<?>> urgent = new ArrayList<>();
    for (Class<?> type : loadedClasses()) {
      if (isUrgent(type)) {
        urgent.add(type);
      }
    }
    retransform(urgent);
  }

  private static boolean isUrgent(Class<?> type) {
    String name = type.getName();
    return URGENT_CLASSES.contains(name)
        || NativeHooks.targetOf(name.replace('.', '/')) != null
        || (name.startsWith("java.util.")
            && !name.contains("$")
            && (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)));
  }

  /** Changes which classes have which hooks, if these options ask for that. */
  public synchronized void apply(Options options) {
    Scope scope = new Scope(options);
    if (!scope.isSameAs(transformer.scope())) {
      transformer.scope(scope);
      retransform(loadedClasses());
    }
  }

  /**
   * Retransforms the classes that the transformer has not seen: those older than it, and those that
   * were loaded while it ran, which the JVM does not show it.
   */
  public synchronized void catchUp() {
    List<Class<?>> missed = new ArrayList<>();
    for (Class<?> type : loadedClasses()) {
      if (catalog.fieldsOf(type) == null && attempted.add(type)) {
        missed.add(type);
      }
    }
    retransform(missed);
    for (Class<?> type : missed) {
      if (catalog.fieldsOf(type) != null) {
        attempted.remove(type);
      }
    }
  }

  public Coverage coverage() {
    return transformer.coverage();
  }

  private List<Class<?>> loadedClasses() {
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (type.getModule() != Instrumenter.class.getModule()
          && instrumentation.isModifiableClass(type)) {
        classes.add(type);
      }
    }
    return classes;
  }

  private void retransform(List<Class<?>> classes) {
    for (int from = 0; from < classes.size(); from += BATCH) {
      retransformOrSplit(classes.subList(from, Math.min(classes.size(), from + BATCH)));
    }
  }

  /** One bad class fails its whole batch. */
  private void retransformOrSplit(List<Class<?>> classes) {
    try {
      instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (classes.size() == 1) {
        transformer.failed(classes.get(0).getName(), e);
      } else {
        retransformOrSplit(classes.subList(0, classes.size() / 2));
        retransformOrSplit(classes.subList(classes.size() / 2, classes.size()));
      }
    }
  }

  /** Loads what the transformer needs. One of those loading through it would be a circularity. */
  private void warmUp(Options options) {
    Transformer rehearsal =
        new Transformer(
            new ClassCatalog(),
            point -> {},
            new Scope(options.with(Options.parse("include=,exclude=,native=detail"))));
    for (Class<?> type : List.of(java.util.zip.Inflater.class, Thread.class)) {
      try (InputStream in = type.getResourceAsStream(type.getSimpleName() + ".class")) {
        if (in != null) {
          var unused =
              rehearsal.transform(
                  null, ClassLoader.getPlatformClassLoader(), null, null, null, in.readAllBytes());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
