package dev.linger.agent.host;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes temporary files that only their owner can read. {@code Files.createTempFile} would start
 * the security providers, and any file channel starts the JDK's networking. An application may not
 * have configured either yet.
 */
public final class PrivateFiles {
  private static final String PREFIX = ".linger";

  /** Earlier releases wrote neither the owner nor, for a folder, the ending. */
  private static final String NAME =
      "\\.linger(?:-(\\p{XDigit}+)-(\\d{1,10})-)?\\p{XDigit}+(?:\\.tmp|\\.d)?";

  /** No write takes this long, so an older file is abandoned wherever its owner ran. */
  private static final long LONGEST_USE_MILLIS = 120_000;

  /** Stands for the machine and the container, inside which a pid names one process. */
  private static final String PID_SPACE = pidSpace();

  private PrivateFiles() {}

  public static Path createIn(Path folder) throws IOException {
    String name =
        PREFIX
            + "-"
            + PID_SPACE
            + "-"
            + ProcessHandle.current().pid()
            + "-"
            + Long.toHexString(new SplittableRandom().nextLong());
    Path file = folder.resolve(name + ".tmp");
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      new FileOutputStream(file.toFile()).close();
      return file;
    }
    // A stream cannot create a file with permissions, so it is made where nobody else can open it.
    Path hidden =
        Files.createDirectory(
            folder.resolve(name + ".d"),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Path fresh = hidden.resolve(hidden.getFileName());
    try {
      new FileOutputStream(fresh.toFile()).close();
      Files.setPosixFilePermissions(fresh, PosixFilePermissions.fromString("rw-------"));
      return Files.move(fresh, file);
    } finally {
      Files.deleteIfExists(fresh);
      Files.delete(hidden);
    }
  }

  /** Removes the temporary files that JVMs left in a folder as they died, as far as it may. */
  public static void removeAbandoned(Path folder) {
    if (!Files.isDirectory(folder)) {
      return;
    }
    Pattern ours = Pattern.compile(NAME);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Matcher name = ours.matcher(String.valueOf(file.getFileName()));
        if (name.matches() && isAbandoned(file.toFile(), name.group(1), name.group(2))) {
          // What is inside a folder has the folder's name, so a link in its place leads to no other
          // file.
          var unusedInside = file.resolve(file.getFileName()).toFile().delete();
          var unused = file.toFile().delete();
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      // A folder may be writable and not readable.
    }
  }

  private static boolean isAbandoned(File file, @Nullable String pidSpace, @Nullable String pid) {
    return System.currentTimeMillis() - file.lastModified() > LONGEST_USE_MILLIS
        || (PID_SPACE.equals(pidSpace)
            && pid != null
            && ProcessHandle.of(Long.parseLong(pid)).isEmpty());
  }

  private static String pidSpace() {
    Path namespace = Path.of("/proc/self/ns/pid");
    if (!Files.isSymbolicLink(namespace)) {
      return "0";
    }
    try (InputStream boot = new FileInputStream("/proc/sys/kernel/random/boot_id")) {
      return Integer.toHexString(
          31 * Arrays.hashCode(boot.readNBytes(64)) + Files.readSymbolicLink(namespace).hashCode());
    } catch (IOException e) {
      return "0";
    }
  }
}
