package dev.linger.agent.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.SplittableRandom;

/**
 * Makes temporary files that only their owner can read. {@code Files.createTempFile} would start
 * the security providers, which an application may not have configured yet.
 */
public final class PrivateFiles {
  private PrivateFiles() {}

  public static Path createIn(Path folder) throws IOException {
    Path file =
        folder.resolve(".linger" + Long.toHexString(new SplittableRandom().nextLong()) + ".tmp");
    return folder.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
        : Files.createFile(file);
  }
}
