package dev.linger.agent.host;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.SplittableRandom;

/**
 * Makes temporary files that only their owner can read. {@code Files.createTempFile} would start
 * the security providers, and any file channel starts the JDK's networking. An application may not
 * have configured either yet.
 */
public final class PrivateFiles {
  private PrivateFiles() {}

  public static Path createIn(Path folder) throws IOException {
    String name = ".linger" + Long.toHexString(new SplittableRandom().nextLong());
    Path file = folder.resolve(name + ".tmp");
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      new FileOutputStream(file.toFile()).close();
      return file;
    }
    // A stream cannot create a file with permissions, so it is made where nobody else can open it.
    Path hidden =
        Files.createDirectory(
            folder.resolve(name),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Path fresh = hidden.resolve("new");
    try {
      new FileOutputStream(fresh.toFile()).close();
      Files.setPosixFilePermissions(fresh, PosixFilePermissions.fromString("rw-------"));
      return Files.move(fresh, file);
    } finally {
      Files.deleteIfExists(fresh);
      Files.delete(hidden);
    }
  }
}
