package dev.linger.analyzer.read;

import dev.linger.analyzer.Refusal;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The files of a folder or an archive. Those that never were recordings are passed over, and a
 * recording that cannot be read gets a warning, as long as another one can.
 */
final class Members {
  /** Reads one member. */
  interface Reading {
    void run() throws IOException;
  }

  private final Consumer<String> warnings;
  private final List<String> failures = new ArrayList<>();
  private boolean anyRead;

  Members(Consumer<String> warnings) {
    this.warnings = warnings;
  }

  void read(String name, Reading reading) throws IOException {
    try {
      reading.run();
      anyRead = true;
    } catch (Unreadable | FileSystemException e) {
      if (!(e instanceof Unreadable unreadable && unreadable.isForeign())) {
        failures.add(Refusal.of(name, e).getMessage());
      }
    }
  }

  boolean anyRead() {
    return anyRead;
  }

  void requireOne(String container) throws Unreadable {
    if (anyRead) {
      failures.forEach(failure -> warnings.accept("skipped " + failure));
    } else if (failures.isEmpty()) {
      throw Unreadable.foreign(container + " holds no JFR recording");
    } else {
      throw new Unreadable(container + " holds no readable recording (" + failures.get(0) + ")");
    }
  }
}
