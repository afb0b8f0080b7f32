package dev.linger.it.harm;

import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Preload;
import dev.linger.programs.hostile.CriticalDowncalls;
import dev.linger.programs.hostile.HeapUse;
import dev.linger.programs.hostile.NativeCalls;
import dev.linger.programs.hostile.NativeCalls.Place;
import dev.linger.programs.hostile.RealLibraries;
import dev.linger.programs.hostile.ShortOfStack;
import dev.linger.programs.hostile.WaitingThreads;
import dev.linger.programs.hostile.WatchedVirtualThreads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A hostile program and the JVM that it needs.
 *
 * @param oldestJdk the first feature version that can run it
 */
public record HostileHost(
    String name,
    int oldestJdk,
    Class<?> program,
    UnaryOperator<Jvm> setup,
    Optional<Preload> preload) {
  private static final List<String> COLLECTORS =
      List.of("G1", "Parallel", "Serial", "Z", "Shenandoah");

  public static List<HostileHost> all() {
    List<HostileHost> all = new ArrayList<>();
    all.add(of("rocksdb", 17, RealLibraries.class, jvm -> withLibraries(jvm).arguments("rocksdb")));
    for (String collector : COLLECTORS) {
      all.add(
          of(
              "libraries-" + word(collector),
              17,
              RealLibraries.class,
              jvm ->
                  withLibraries(jvm)
                      .flags(using(collector), "-Xmx128m")
                      .arguments("rocksdb", "sqlite", "zstd", "epoll")));
    }
    for (Place place :
        List.of(
            Place.LINKER_LOCK,
            Place.SIGNAL_HANDLER,
            Place.FIBER,
            Place.FORKED_CHILD,
            Place.MANY_MAPPINGS,
            Place.FRAGMENTED_ARENA)) {
      all.add(calling(place, 17));
    }
    all.add(calling(Place.CRITICAL_REGION, 21, "-Xmn2m", "-Xmx256m", using("G1")));
    all.add(calling(Place.DEEP_BINDING, 17).preloading(Preload.JEMALLOC));
    all.add(calling(Place.LAZY_BINDING, 17).preloading(Preload.MALLOC_DEBUG));
    all.add(
        of(
            "critical-downcalls",
            22,
            CriticalDowncalls.class,
            jvm -> jvm.flags("-Xmx128m", "-Xmn8m")));
    all.add(of("virtual-threads", 21, WatchedVirtualThreads.class, jvm -> jvm));
    all.add(of("waiting-threads", 17, WaitingThreads.class, jvm -> jvm));
    all.add(of("short-of-stack", 17, ShortOfStack.class, jvm -> jvm));
    for (String collector : COLLECTORS.subList(0, 3)) {
      all.add(usingHeap(HeapUse.Way.REBUILT_INDEX, 17, collector, "-Xmx128m"));
    }
    all.add(usingHeap(HeapUse.Way.LINKED_GARBAGE, 23, "Z", "-Xmx512m"));
    all.add(usingHeap(HeapUse.Way.LARGE_GARBAGE, 23, "Z", "-Xmx256m"));
    all.add(usingHeap(HeapUse.Way.NEARLY_FULL, 17, "G1", "-Xmx64m"));
    all.add(usingHeap(HeapUse.Way.FULL, 17, "G1", "-Xmx64m"));
    return all;
  }

  public static HostileHost named(String name) {
    return all().stream().filter(host -> host.name().equals(name)).findFirst().orElseThrow();
  }

  public static HostileHost calling(Place place, int oldestJdk, String... flags) {
    return of(word(place), oldestJdk, NativeCalls.class, jvm -> jvm.flags(flags).arguments(place));
  }

  private static HostileHost usingHeap(
      HeapUse.Way way, int oldestJdk, String collector, String size) {
    return of(
        word(way) + "-" + word(collector),
        oldestJdk,
        HeapUse.class,
        jvm -> jvm.flags(using(collector), size).arguments(way));
  }

  private static HostileHost of(
      String name, int oldestJdk, Class<?> program, UnaryOperator<Jvm> setup) {
    return new HostileHost(name, oldestJdk, program, setup, Optional.empty());
  }

  private HostileHost preloading(Preload library) {
    return new HostileHost(name, oldestJdk, program, setup, Optional.of(library));
  }

  private static Jvm withLibraries(Jvm jvm) {
    return jvm.libraries("rocksdbjni*", "sqlite-jdbc", "zstd-jni", "grpc-netty-shaded");
  }

  private static String using(String collector) {
    return "-XX:+Use" + collector + "GC";
  }

  private static String word(Object choice) {
    return choice.toString().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public boolean runsOn(Jdk jdk) {
    return jdk.feature() >= oldestJdk;
  }

  /** Whether this machine has the library that it preloads, if any. */
  public boolean isInstalled() {
    return preload.map(library -> library.file().isPresent()).orElse(true);
  }

  /** Its command line without the agent. It leaves all its files in the folder. */
  public Jvm jvm(Jdk jdk, Path folder) {
    Jvm jvm =
        Jvm.of(jdk, program)
            .in(folder)
            .flags("--enable-native-access=ALL-UNNAMED", "-Djava.io.tmpdir=" + folder);
    if (jdk.feature() >= 23) {
      jvm.flags("--sun-misc-unsafe-memory-access=allow");
    }
    preload.ifPresent(library -> library.into(jvm));
    return setup.apply(jvm);
  }

  @Override
  public String toString() {
    return name;
  }
}
