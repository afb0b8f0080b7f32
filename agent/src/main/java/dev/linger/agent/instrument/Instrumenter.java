package dev.linger.agent.instrument;

import dev.linger.Options;
import dev.linger.agent.host.NativeLibrary;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/** Installs the transformer, and brings the classes that are already loaded under it. */
public final class Instrumenter {
  private final Instrumentation instrumentation;
  private final ClassCatalog catalog;
  private final Transformer transformer;
  private final Retransformer retransformer;
  private final Set<Class<?>> attempted = Collections.newSetFromMap(new WeakHashMap<>());
  private final NativeLibrary library;
  private boolean installed;
  private boolean getsEveryClass;

  /** How many classes have hooks, and how many could not be given theirs. */
  public record Coverage(long instrumented, long failed, String lastFailure) {}

  public Instrumenter(
      Instrumentation instrumentation, NativeLibrary library, ClassCatalog catalog) {
    this.instrumentation = instrumentation;
    this.catalog = catalog;
    this.library = library;
    this.transformer = new Transformer();
    this.retransformer = new Retransformer(instrumentation, library, transformer::failed);
  }

  /** Gives the few classes that have hooks with any source those that these options ask for. */
  public synchronized void apply(Options options) {
    boolean tracksNative = options.nativeLevel() != Options.NativeLevel.OFF;
    if (!installed) {
      // Its hook is added now, and not while the JVM ends, perhaps with a full heap.
      var unused = Class.forName(Object.class.getModule(), ExitHook.TARGET.replace('/', '.'));
      if (!library.isLoaded() || !ClassEvents.passTargetsTo(transformer)) {
        getEveryClass();
      }
    }
    if (!installed || tracksNative != transformer.tracksNative()) {
      transformer.trackNative(tracksNative);
      retransformer.retransform(targets(tracksNative || installed));
    }
    installed = true;
  }

  /** Passes every class through these hooks, from now on and also those that are loaded. */
  public synchronized void hookEveryClass(ClassHooks hooks) {
    transformer.hookEveryClass(hooks);
    getEveryClass();
    retransformer.retransform(loadedClasses());
  }

  private void getEveryClass() {
    if (!getsEveryClass) {
      getsEveryClass = true;
      instrumentation.addTransformer(transformer, true);
    }
  }

  /**
   * Completes the catalogue with the classes that were loaded while the transformer ran, which the
   * JVM does not show it.
   */
  public synchronized void catchUp() {
    List<Class<?>> missed = new ArrayList<>();
    for (Class<?> type : loadedClasses()) {
      if (catalog.fieldsOf(type) == null && attempted.add(type)) {
        missed.add(type);
      }
    }
    retransformer.retransform(missed);
  }

  /** Whether the current thread is having classes retransformed for Linger. */
  public boolean isRetransforming() {
    return Thread.holdsLock(this);
  }

  public Coverage coverage() {
    return transformer.coverage();
  }

  private List<Class<?>> targets(boolean tracksNative) {
    List<Class<?>> targets = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (Transformer.isTarget(type.getName().replace('.', '/'), tracksNative)
          && isModifiable(type)) {
        targets.add(type);
      }
    }
    return targets;
  }

  private List<Class<?>> loadedClasses() {
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (isModifiable(type)) {
        classes.add(type);
      }
    }
    return classes;
  }

  private boolean isModifiable(Class<?> type) {
    return type.getModule() != Instrumenter.class.getModule()
        && instrumentation.isModifiableClass(type);
  }

  /** Loads what these hooks need. One of those classes loading through them is a circularity. */
  public static void warmUp(ClassHooks hooks) {
    Transformer trial = new Transformer();
    trial.trackNative(true);
    trial.hookEveryClass(hooks);
    for (String name : List.of(ExitHook.TARGET, OutOfMemoryHook.ERROR, "java/lang/Thread")) {
      try (InputStream in = Object.class.getModule().getResourceAsStream(name + ".class")) {
        if (in != null) {
          var unused =
              trial.transform(
                  null, ClassLoader.getPlatformClassLoader(), name, null, null, in.readAllBytes());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
