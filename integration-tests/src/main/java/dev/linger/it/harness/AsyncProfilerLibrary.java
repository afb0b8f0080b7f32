package dev.linger.it.harness;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import one.profiler.AsyncProfiler;

/** Unpacks async-profiler's agent from its jar. */
public final class AsyncProfilerLibrary {
  private AsyncProfilerLibrary() {}

  public static Path in(Path folder) throws IOException {
    Path library = folder.resolve("libasyncProfiler.so");
    if (!Files.exists(library)) {
      String platform = System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
      String name = "/linux-" + platform + "/libasyncProfiler.so";
      try (InputStream in = AsyncProfiler.class.getResourceAsStream(name)) {
        Files.copy(Objects.requireNonNull(in, name), library);
      }
    }
    return library;
  }
}
