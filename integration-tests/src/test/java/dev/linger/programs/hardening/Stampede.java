package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;

/**
 * From its first instruction, while the agent is still starting, has many threads load and
 * initialise the parts of the JDK that an agent is likely to use itself.
 */
public final class Stampede {
  private Stampede() {}

  /** Its initialiser waits for a thread that allocates, so a hook may not wait for it in turn. */
  private static final class Waits {
    static final int LENGTH =
        CompletableFuture.supplyAsync(new Allocates(), task -> new Thread(task).start()).join();
  }

  private static final class Allocates implements Supplier<Integer> {
    @Override
    public Integer get() {
      return new byte[1 << 20].length + ByteBuffer.allocateDirect(1 << 20).capacity();
    }
  }

  public static void main(String[] arguments) throws Exception {
    List<Callable<Object>> firstUses =
        List.of(
            () -> Waits.LENGTH,
            () -> ThreadLocalRandom.current().nextInt(1),
            () -> String.format(Locale.ROOT, "%,.2f", 1e6),
            () -> new ConcurrentSkipListMap<>(Map.of(1, 2)),
            () -> collidingKeys().size(),
            () -> StackWalker.getInstance().walk(frames -> frames.findFirst().isPresent()),
            () -> new Throwable().getStackTrace().length > 0,
            () -> MethodHandles.identity(int.class).asSpreader(int[].class, 1).type(),
            () -> MessageDigest.getInstance("SHA-256").digest()[0],
            () -> Instant.EPOCH.atZone(ZoneId.of("Europe/Oslo")),
            () -> IntStream.range(0, 10_000).parallel().boxed().collect(Collectors.toSet()).size(),
            () -> new Deflater().getAdler(),
            () -> Files.exists(Path.of(".")));
    ExecutorService threads = Executors.newCachedThreadPool();
    for (Future<Object> result : threads.invokeAll(firstUses)) {
      System.out.println(result.get());
    }
    threads.shutdown();
    LeakProfiler.start();
    Witness.testify();
  }

  /** Turns a bin into a tree, which loads classes while the bin is locked. */
  private static Map<Long, Long> collidingKeys() {
    Map<Long, Long> map = new ConcurrentHashMap<>();
    for (long i = 0; i < 100; i++) {
      map.put(i << 32 | i, i);
    }
    return map;
  }
}
