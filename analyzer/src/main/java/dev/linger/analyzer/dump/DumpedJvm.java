package dev.linger.analyzer.dump;

import dev.linger.events.Emission;
import dev.linger.events.OwnCodeFinder;
import dev.linger.events.Pool;
import dev.linger.events.heap.HeapClass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the JDK's own fields in a dump say about the JVM that wrote it. */
final class DumpedJvm {
  private final DumpHeap heap;
  private final Values values;

  DumpedJvm(DumpHeap heap) {
    this.heap = heap;
    values = heap.values;
  }

  String name() {
    String version =
        values.text(
            values.staticObject(
                "java.lang.VersionProps.java_runtime_version",
                "sun.misc.Version.java_runtime_version"));
    return version.isEmpty() ? "a heap dump" : "a heap dump of Java " + version;
  }

  long maxDirectMemory() {
    long limit =
        values.staticNumber("jdk.internal.misc.VM.directMemory", "sun.misc.VM.directMemory");
    return limit > 0 ? limit : Emission.UNKNOWN;
  }

  List<Pool> pools(int threads) {
    long direct =
        values.staticNumber("java.nio.Bits.TOTAL_CAPACITY", "java.nio.Bits.totalCapacity");
    return Stream.of(
            pool(Pool.Kind.DIRECT, direct, maxDirectMemory()),
            pool(Pool.Kind.THREADS, threads, Emission.UNKNOWN))
        .filter(pool -> pool.level() > 0)
        .toList();
  }

  private static Pool pool(Pool.Kind kind, long level, long limit) {
    return new Pool(kind, limit, List.of(0L), List.of(level), List.of(0L));
  }

  List<String> ownPackages() {
    DumpObject main = values.staticObject("sun.launcher.LauncherHelper.appClass");
    OwnCodeFinder finder = new OwnCodeFinder(main == null ? "" : heap.describe(main).name());
    Map<Long, String> locations = new HashMap<>();
    for (DumpClass type : heap.classes.all()) {
      if (!type.isBoot()
          && type.form() == HeapClass.Form.INSTANCE
          && finder.isTopLevel(type.name())) {
        DumpObject domain = heap.reference(type.object(), heap.file.idSize);
        finder.add(
            type.name(),
            locations.computeIfAbsent(heap.address(domain), first -> locationOf(domain)));
      }
    }
    return finder.packages();
  }

  private String locationOf(@Nullable DumpObject domain) {
    DumpObject url = values.object(values.object(domain, "codesource"), "location");
    return values.text(values.object(url, "protocol"))
        + ":"
        + values.text(values.object(url, "path"));
  }
}
