package dev.linger.bench;

import dev.linger.it.harness.Build;
import java.nio.file.Path;

/** Where the benchmarks keep their files. */
public final class Folders {
  public static final Path TARGET = Build.ROOT.resolve("benchmarks/target");

  private Folders() {}
}
