package dev.linger.it.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Cli;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.programs.Gauges;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Dumps as real JVMs write them. */
class HeapDumpIT {
  private static final String SESSIONS = Sessions.class.getName() + ".OPEN";

  @TempDir Path folder;

  /** Keeps closed sessions: so many of them, or until it runs out of memory. */
  public static final class Sessions {
    static final Map<String, Session> OPEN = new ConcurrentHashMap<>();

    record Session(boolean closed, Object cart) {}

    private Sessions() {}

    public static void main(String[] arguments) throws Exception {
      // The gauge's own objects are made on its first use.
      Gauges.liveHeap();
      long before = Gauges.liveHeap();
      Thread shop = new Thread(() -> open(Integer.parseInt(arguments[0])), "checkout");
      shop.start();
      shop.join();
      System.out.println("bytes=" + (Gauges.liveHeap() - before));
      System.in.read();
    }

    private static void open(int sessions) {
      for (int i = 0; i < sessions; i++) {
        OPEN.put(
            "secret-".concat(Integer.toString(i)),
            new Session(true, new byte[sessions > 1e6 ? 300 : i % 7]));
      }
    }
  }

  /** Many virtual threads wait, each with an array in a local variable. */
  public static final class Waiting {
    private Waiting() {}

    public static void main(String[] arguments) throws Exception {
      ExecutorService threads =
          (ExecutorService)
              Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
      CountDownLatch started = new CountDownLatch(1_000);
      for (int i = 0; i < 1_000; i++) {
        threads.execute(() -> hold(started));
      }
      started.await();
      System.out.println("ready");
      System.in.read();
    }

    private static void hold(CountDownLatch started) {
      long[] request = new long[1_000];
      started.countDown();
      try {
        Mistakes.waitForGood();
      } finally {
        Reference.reachabilityFence(request);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void theDumpOfADeadJvmGivesTheHolderItsStateAndTheThreadThatFailed(Jdk jdk) throws IOException {
    Jvm.of(jdk, Sessions.class)
        .flags(
            "-Xmx24m",
            "-XX:+HeapDumpOnOutOfMemoryError",
            "-XX:HeapDumpPath=died.hprof",
            "-XX:+ExitOnOutOfMemoryError")
        .arguments(Integer.MAX_VALUE)
        .in(folder)
        .run();

    String text = Cli.run("report", folder.resolve("died.hprof")).orFail().out();

    assertThat(String.join("\n", text.lines().limit(22).toList()))
        .contains("a heap dump of Java " + jdk.feature(), "Thread \"checkout\" ran out of memory")
        .contains("* " + Sessions.class.getName() + ".open:", "* " + SESSIONS, "closed=true");
    assertThat(text).doesNotContain("secret-").endsWith("-javaagent:linger-agent.jar\n");
    try (Stream<Path> beside = Files.list(folder)) {
      assertThat(beside).hasSize(1);
    }
  }

  @Tag("ci")
  @ParameterizedTest
  @CsvSource({
    "-XX:-UseCompressedOops, 12, 8, 8",
    "-XX:+UseCompactObjectHeaders, 8, 4, 8",
    "-XX:ObjectAlignmentInBytes=16, 12, 4, 16"
  })
  void sizesAreThoseInTheJvmWhateverItsLayout(
      String flag, int header, int reference, int alignment) {
    Jdk jdk = Jdk.newest();
    assumeTrue(jdk.feature() >= 25, "needs JDK 25 or later");
    try (Child shop =
        Jvm.of(jdk, Sessions.class)
            // G1's gauge would count the map's table in whole regions.
            .flags("-Xmx256m", "-XX:+UseParallelGC", Gauges.EXACT_HEAP, flag)
            .arguments(100_000)
            .start()) {
      long bytes = Long.parseLong(shop.await("bytes="));

      JsonNode heap =
          Dumps.heap(Dumps.of(jdk, shop, folder.resolve("heap.gz"), "-gz=1", "-parallel=2"));

      assertThat(
              Stream.of("headerBytes", "referenceBytes", "alignmentBytes")
                  .map(name -> heap.at("/dump/" + name).asInt()))
          .containsExactly(header, reference, alignment);
      assertThat(heap.at("/holders/0/holder").asText()).isEqualTo(SESSIONS);
      assertThat(heap.at("/holders/0/entries").asInt()).isEqualTo(100_000);
      assertThat(heap.at("/holders/0/liveBytes").asLong()).isCloseTo(bytes, withinPercentage(1));
    }
  }

  @Tag("ci")
  @Test
  void virtualThreadsHoldTheirLocalsAndShowWhereTheyWait() {
    Jdk jdk = Jdk.newest();
    assumeTrue(jdk.feature() >= 22, "needs JDK 22 or later");
    try (Child waiting = Jvm.of(jdk, Waiting.class).start()) {
      waiting.await("ready");

      JsonNode heap = Dumps.heap(Dumps.of(jdk, waiting, folder.resolve("heap.hprof"), "-all"));

      assertThat(heap.at("/holders/0/holder").asText())
          .startsWith("local long[] in ")
          .endsWith("Waiting.hold of a virtual thread");
      assertThat(heap.at("/holders/0/liveBytes").asLong()).isEqualTo(1_000 * 8_016);
      assertThat(heap.at("/threads/0/virtual").asBoolean()).isTrue();
      assertThat(heap.at("/threads/0/stack").toString()).contains("Mistakes.waitForGood");
    }
  }
}
