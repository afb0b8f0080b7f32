package dev.linger.it.holders;

import dev.linger.LeakProfiler;
import dev.linger.programs.Gauges;
import dev.linger.programs.Workload;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.Deflater;

/** What has misled a search or made it harm its host. Takes a hazard and a recording's path. */
@SuppressWarnings("UnusedVariable")
public final class SearchHazards {
  private static final List<Object> KEPT = new ArrayList<>();
  private static Instrumentation instrumentation;
  private static volatile Object garbage;

  private static final class Account1 {
    private final long number = 0x0123_4567_0123_4567L;
    private final byte[] statement = new byte[4080];
  }

  @SuppressWarnings("UnusedNestedClass") // Only its class file is read.
  private static final class Account2 {
    private final String number = String.valueOf(garbage);
    private final byte[] statement = new byte[4080];
  }

  private SearchHazards() {}

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] args) throws Exception {
    Path recording = Path.of(args[1]);
    switch (args[0]) {
      case "redefinition" -> refusedRedefinition(recording);
      case "deep" -> deepStack(30_000, recording);
      case "soft" -> dyingReferents(recording);
      default -> criticalRegion(recording);
    }
  }

  /** Offers the JVM a version of a class in which a number has become a reference. */
  private static void refusedRedefinition(Path recording) throws Exception {
    while (KEPT.size() < 1024) {
      KEPT.add(new Account1());
    }
    LeakProfiler.dump(recording);
    try (InputStream in = SearchHazards.class.getResourceAsStream("SearchHazards$Account2.class")) {
      String other = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
      byte[] renamed =
          other
              .replace("Account2", "Account3")
              .replace("Account1", "Account2")
              .replace("Account3", "Account1")
              .getBytes(StandardCharsets.ISO_8859_1);
      instrumentation.redefineClasses(new ClassDefinition(Account1.class, renamed));
    } catch (UnsupportedOperationException e) {
      System.out.println("refused=true");
    }
    LeakProfiler.dump(recording);
  }

  /** A look at a frame allocates, so the thread's bytes tell how many frames were looked at. */
  private static void deepStack(int depth, Path recording) throws InterruptedException {
    if (depth > 0) {
      deepStack(depth - 1, recording);
      return;
    }
    LeakProfiler.dump(recording);
    long most = 0;
    for (int step = 0; step < 1000; step++) {
      long before = Gauges.allocatedByThisThread();
      garbage = new byte[100_000];
      if (step == 0) {
        LeakProfiler.dump(recording);
      }
      most = Math.max(most, Gauges.allocatedByThisThread() - before);
      Thread.sleep(1);
    }
    System.out.println("mostBytesInOneStep=" + most);
  }

  /** Dumps again and again while collections clear a cache of soft references. */
  private static void dyingReferents(Path recording) {
    SoftReference<?>[] cache = new SoftReference<?>[60_000];
    KEPT.add(cache);
    Workload.daemon(
            () -> {
              while (true) {
                for (int i = 0; i < cache.length; i++) {
                  if (cache[i] == null || cache[i].refersTo(null)) {
                    cache[i] = new SoftReference<>(new Object[] {new long[64]});
                  }
                }
                for (int i = 0; i < 3; i++) {
                  System.gc();
                }
              }
            })
        .start();
    for (int i = 0; i < 25; i++) {
      LeakProfiler.dump(recording);
    }
    System.out.println("running=" + LeakProfiler.isRunning());
  }

  /** Dumps while a thread is inside zlib, and prints how many full collections there were. */
  private static void criticalRegion(Path recording) throws InterruptedException {
    byte[] noise = new byte[4 << 20];
    new SplittableRandom(1).nextBytes(noise);
    byte[] packed = new byte[2 * noise.length];
    Workload.daemon(
            () -> {
              for (Deflater deflater = new Deflater(); ; deflater.reset()) {
                deflater.setInput(noise);
                deflater.deflate(packed);
              }
            })
        .start();
    Thread.sleep(200);
    long before = fullCollections();
    LeakProfiler.dump(recording);
    System.out.println("fullCollections=" + (fullCollections() - before));
  }

  private static long fullCollections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .filter(collector -> collector.getName().equals("MarkSweepCompact"))
        .mapToLong(collector -> collector.getCollectionCount())
        .sum();
  }
}
