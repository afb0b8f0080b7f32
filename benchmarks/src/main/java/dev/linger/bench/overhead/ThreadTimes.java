package dev.linger.bench.overhead;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Nanoseconds on a CPU for each living thread of a process, the collector's and the compiler's
 * included. The process's own total is too coarse for a slice, so this asks the Linux scheduler.
 */
record ThreadTimes(long pid, String prefix, Map<Path, Long> nanos) {
  /** Of the threads whose names start with a prefix. */
  static ThreadTimes of(long pid, String prefix) throws IOException {
    Map<Path, Long> nanos = new HashMap<>();
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
      for (Path thread : threads.toList()) {
        try {
          if (prefix.isEmpty() || Files.readString(thread.resolve("comm")).startsWith(prefix)) {
            String fields = Files.readString(thread.resolve("schedstat"));
            nanos.put(thread, Long.parseLong(fields.substring(0, fields.indexOf(' '))));
          }
        } catch (NoSuchFileException e) {
          if (Files.exists(thread)) {
            throw e;
          }
        }
      }
    }
    return new ThreadTimes(pid, prefix, nanos);
  }

  /** What they, and any new ones, have taken since this reading. */
  long nanosSince() throws IOException {
    return of(pid, prefix).nanos.entrySet().stream()
        .mapToLong(thread -> thread.getValue() - nanos.getOrDefault(thread.getKey(), 0L))
        .sum();
  }
}
