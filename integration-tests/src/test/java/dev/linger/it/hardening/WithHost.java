package dev.linger.it.hardening;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fresh {@link Host}. */
abstract class WithHost {
  Host host;

  @BeforeEach
  void createHost(@TempDir Path folder) {
    host = new Host(folder);
  }
}
