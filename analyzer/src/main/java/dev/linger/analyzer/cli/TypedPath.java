package dev.linger.analyzer.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.TypeConversionException;

/**
 * A path from the command line. In the C locale, which containers often have, the JVM loses the
 * non-ASCII bytes of its arguments and can make no path of them. A folder's listing keeps those
 * bytes and prints with the same loss, so an existing file can still be found there.
 */
final class TypedPath {
  private TypedPath() {}

  static Path of(String typed) {
    try {
      return Path.of(typed);
    } catch (InvalidPathException e) {
      int slash = typed.lastIndexOf('/', typed.length() - 2);
      return child(of(typed.substring(0, slash + 1)), typed.substring(slash + 1).replace("/", ""));
    }
  }

  private static Path child(Path folder, String name) {
    try {
      return folder.resolve(name);
    } catch (InvalidPathException invalid) {
      try (Stream<Path> listing = Files.list(folder)) {
        List<Path> alike = listing.filter(p -> p.getFileName().toString().equals(name)).toList();
        if (alike.size() == 1) {
          return alike.get(0);
        }
      } catch (IOException e) {
        invalid.addSuppressed(e);
      }
      throw new TypeConversionException(
          name + ": no such file, or this locale cannot spell its name; set LC_ALL=C.UTF-8");
    }
  }
}
