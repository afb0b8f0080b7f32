package dev.linger.it.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** An allocator that takes the place of the C library's. */
public enum Preload {
  JEMALLOC("libjemalloc.so.2"),
  /** glibc's heap checker. It defines {@code malloc} only in a version that dlsym does not find. */
  MALLOC_DEBUG("libc_malloc_debug.so.0");

  private final String name;

  Preload(String name) {
    this.name = name;
  }

  /** Empty where it is not installed. */
  public Optional<Path> file() {
    return Stream.of("x86_64", "aarch64")
        .map(processor -> Path.of("/usr/lib", processor + "-linux-gnu", name))
        .filter(Files::exists)
        .findFirst();
  }

  public Jvm into(Jvm jvm) {
    return jvm.environment("LD_PRELOAD", file().orElseThrow().toString())
        .environment("MALLOC_CHECK_", "3");
  }
}
