package dev.linger.analyzer.dump;

import dev.linger.analyzer.hprof.HeapRecords;
import dev.linger.events.RootPath;
import dev.linger.events.heap.RootNames;
import dev.linger.events.heap.walk.Rounds;
import dev.linger.events.heap.walk.Scanner;
import dev.linger.events.heap.walk.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The roots of a dump. */
final class DumpRoots implements Rounds.Roots {
  private static final String JVM = "the JVM's own constants and locks";
  private static final String CLASS_VALUES = "the values that a ClassValue keeps in a class";

  private static final Set<String> BUILT_IN_LOADERS =
      Set.of(
          "jdk.internal.loader.ClassLoaders$AppClassLoader",
          "jdk.internal.loader.ClassLoaders$PlatformClassLoader",
          "sun.misc.Launcher$AppClassLoader",
          "sun.misc.Launcher$ExtClassLoader");

  /** The system class loader has no more parents than this, unless they are a cycle. */
  private static final int MOST_LOADERS = 8;

  private final DumpHeap heap;
  private final DumpThreads threads;
  private final Walk walk;
  private final Scanner scanner;

  DumpRoots(DumpHeap heap, DumpThreads threads, Walk walk, Scanner scanner) {
    this.scanner = scanner;
    this.heap = heap;
    this.threads = threads;
    this.walk = walk;
  }

  /** Finds the classes that could be unloaded. Those whose loader was cut off have to be roots. */
  static void findUnloadable(DumpHeap heap) {
    DumpObject system = systemLoader(heap);
    for (DumpClass type : heap.classes.all()) {
      DumpObject loader = heap.byId(type.loaderId());
      if (loader != null
          && !heap.isSame(loader, system)
          && !BUILT_IN_LOADERS.contains(loader.type.name())) {
        type.setUnloadable();
      }
    }
  }

  private static @Nullable DumpObject systemLoader(DumpHeap heap) {
    return heap.values.staticObject("java.lang.ClassLoader.scl");
  }

  @Override
  public List<?> threads() {
    return threads.platform();
  }

  @Override
  public String nameOf(Object thread) {
    return threads.nameOf((DumpObject) thread);
  }

  @Override
  public List<?> loaders() {
    List<DumpObject> loaders = new ArrayList<>();
    for (DumpObject loader = systemLoader(heap);
        loader != null && loaders.size() < MOST_LOADERS;
        loader = heap.values.object(loader, "parent")) {
      loaders.add(loader);
    }
    return loaders;
  }

  @Override
  public List<?> permanentClasses() {
    return heap.classes.all().stream()
        .filter(DumpClass::isPermanent)
        .map(DumpClass::object)
        .toList();
  }

  @Override
  public boolean begins(Rounds.Round round) {
    return true;
  }

  @Override
  public void walkLocals() {
    threads.visitLocals(
        value -> !scanner.hasMet(value),
        (root, value) -> addLocal(RootPath.Kind.LOCAL, root, value));
    withTags(HeapRecords.ROOT_JNI_GLOBAL)
        .forEach(
            value -> addLocal(RootPath.Kind.JNI, RootNames.jniGlobal(value.type.name()), value));
    walk.finishStrong();
  }

  private void addLocal(RootPath.Kind kind, String root, DumpObject value) {
    if (Rounds.isLocalRoot(value.type.name())) {
      walk.addRoot(kind, root, value);
    }
  }

  private Stream<DumpObject> withTags(int... tags) {
    return heap.index
        .withTags(tags)
        .mapToObj(record -> heap.byId(heap.file.id(record + 1)))
        .filter(Objects::nonNull);
  }

  /**
   * Walks, after all the {@link Rounds}, the roots that only a dump has. It leaves out the fields
   * of {@code Class}, so the maps in which a {@code ClassValue} keeps its values stand in for
   * those.
   */
  void walkRest(List<DumpObject> classValueMaps) {
    classValueMaps.forEach(map -> walk.addRoot(RootPath.Kind.UNSEEN, CLASS_VALUES, map));
    walk.finishStrong();
    for (DumpClass type : heap.classes.all()) {
      if (!type.isProfiler() && (type.isPermanent() || scanner.hasMet(type.object()))) {
        type.jvmReferences().stream()
            .map(field -> heap.staticReference(type.object(), field.offset()))
            .filter(Objects::nonNull)
            .forEach(value -> walk.addRoot(RootPath.Kind.UNSEEN, JVM, value));
      }
    }
    withTags(HeapRecords.ROOT_UNKNOWN, HeapRecords.ROOT_MONITOR)
        .forEach(value -> walk.addRoot(RootPath.Kind.UNSEEN, JVM, value));
    walk.finishStrong();
    walk.finishSoft();
  }
}
