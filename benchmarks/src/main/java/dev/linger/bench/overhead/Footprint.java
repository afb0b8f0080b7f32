package dev.linger.bench.overhead;

import static dev.linger.bench.overhead.Table.format;

import dev.linger.programs.Gauges;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;

/**
 * The agent's own heap: what a full collection leaves in a large program under the agent, less what
 * it leaves in the same program without it.
 */
record Footprint(Launcher launcher, Duration span) {
  private static final int CLASSES = 20_000;

  /** Loads the JDK's own classes, then turns a cache over so that the sample queue fills. */
  static final class Large {
    private static final byte[][] CACHE = new byte[1 << 17][];

    public static void main(String[] arguments) {
      Answers.serve(
          () -> {
            loadClasses();
            BufferedReader in =
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
              long end = System.nanoTime() + Long.parseLong(line) * 1_000_000;
              do {
                refill();
              } while (System.nanoTime() - end < 0);
              Answers.answer(Gauges.settledHeap(), loadedClasses());
            }
          });
    }

    private static void loadClasses() throws IOException {
      for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) {
        try (ModuleReader reader = module.reference().open()) {
          for (String file : reader.list().filter(name -> name.endsWith(".class")).toList()) {
            String name = file.substring(0, file.length() - ".class".length()).replace('/', '.');
            if (!name.equals("module-info")) {
              Class.forName(ModuleLayer.boot().findModule(module.name()).orElseThrow(), name);
            }
          }
        }
      }
      if (loadedClasses() < CLASSES) {
        throw new IllegalStateException("this JDK has only " + loadedClasses() + " classes");
      }
    }

    private static void refill() throws InterruptedException {
      for (int i = 0; i < CACHE.length; i++) {
        CACHE[i] = new byte[1_000];
        if (i % 1_000 == 0) {
          Thread.sleep(10);
        }
      }
    }

    private static long loadedClasses() {
      return ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
    }
  }

  Table table() throws IOException {
    Table table =
        new Table(
            "The agent's own heap",
            List.of("After", "Loaded classes", Column.LINGER.label(), Column.BYTECODE.label()));
    try (Fork plain = launcher.start(Column.PLAIN, Large.class, List.of());
        Fork linger = launcher.start(Column.LINGER, Large.class, List.of());
        Fork bytecode = launcher.start(Column.BYTECODE, Large.class, List.of())) {
      Duration done = Duration.ZERO;
      for (Duration after : List.of(span.dividedBy(6), span.dividedBy(2), span)) {
        plain.send(after.minus(done));
        linger.send(after.minus(done));
        bytecode.send(after.minus(done));
        done = after;
        long[] without = plain.receive();

        table.add(
            List.of(
                after.toSeconds() + " s",
                format("%,d", without[1]),
                extra(linger, without),
                extra(bytecode, without)));
      }
      linger.finish();
      bytecode.finish();
    }
    return table;
  }

  private static String extra(Fork agent, long[] without) {
    return format("%.1f MB", (double) (agent.receive()[0] - without[0]) / (1 << 20));
  }
}
