package dev.linger.it.cli;

import java.nio.file.Path;

/** The archive that users install. */
final class Archive {
  static final String VERSION = System.getProperty("linger.version");

  private Archive() {}

  static Path builtIn(Path checkout) {
    return checkout.resolve("target/linger-" + VERSION + ".tar.gz");
  }

  /** Returns the one folder that it holds. */
  static Path unpack(Path archive, Path folder) {
    new Shell(folder).run("tar", "xzf", archive).orFail();
    return folder.resolve("linger-" + VERSION);
  }
}
