package dev.linger.analyzer.read;

import dev.linger.analyzer.Refusal;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** Which reader a path is for. */
public enum InputKind {
  HEAP_DUMP,
  JSON,
  /** It may be a recording, an archive or a folder, which {@link Recordings} finds out. */
  OTHER;

  /** Looks only at a plain file, since looking would use up the start of a pipe. */
  public static InputKind of(Path path) {
    if (!Files.isRegularFile(path)) {
      return OTHER;
    }
    try {
      return switch (contentOf(path)) {
        case HEAP_DUMP -> HEAP_DUMP;
        case JSON, JSON_WITH_MARK -> JSON;
        default -> OTHER;
      };
    } catch (IOException e) {
      return OTHER;
    }
  }

  /**
   * Refuses all but a heap dump.
   *
   * @throws Refusal with what else it is
   */
  public static void requireHeapDump(Path path) {
    try {
      if (Files.exists(path) && !Files.isRegularFile(path)) {
        throw new Refusal(path + ": it is a folder or a pipe, and a heap dump has to be a file");
      }
      Content content = contentOf(path);
      String objection =
          switch (content) {
            case HEAP_DUMP -> "";
            case RECORDING -> "it is a JFR recording, not a heap dump; give it to linger report";
            case ZIP, TAR -> "it is an archive; unpack the heap dump from it";
            case EMPTY -> content.objection();
            default -> "it is not a heap dump in the HPROF format";
          };
      if (!objection.isEmpty()) {
        throw new Refusal(path + ": " + objection);
      }
    } catch (IOException e) {
      throw Refusal.of(path, e);
    }
  }

  private static Content contentOf(Path file) throws IOException {
    try (BufferedInputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      Content content = Content.of(in);
      if (content != Content.GZIP) {
        return content;
      }
      try (BufferedInputStream unpacked = new BufferedInputStream(new GZIPInputStream(in))) {
        Content inside = Content.of(unpacked);
        return inside == Content.JSON ? Content.OTHER : inside;
      }
    }
  }
}
