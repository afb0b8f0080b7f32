package dev.linger.analyzer.read;

import dev.linger.analyzer.Refusal;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;

/** Finds the recordings in one file, through any gzip and zip around them. */
final class Unpacker {
  static final int DEEPEST = 3;
  static final int MOST_ENTRIES = 100_000;

  /** Recordings shrink to between a third and a tenth. Deflate's own limit is near 1,000. */
  static final int LARGEST_RATIO = 100;

  static final long ALWAYS_ALLOWED = 64 << 20;

  /** Receives a recording's bytes. */
  interface Receiver {
    void recording(String name, InputStream in) throws IOException;
  }

  private final String file;
  private final Receiver receiver;
  private final Consumer<String> warnings;
  private long packed;
  private long unpacked;
  private int entries;

  Unpacker(String file, Receiver receiver, Consumer<String> warnings) {
    this.file = file;
    this.receiver = receiver;
    this.warnings = warnings;
  }

  void unpack(InputStream in) throws IOException {
    open(file, new Metered(in, count -> packed += count), 0);
  }

  private void open(String name, InputStream source, int depth) throws IOException {
    try {
      BufferedInputStream in = new BufferedInputStream(source);
      Content content = Content.of(in);
      switch (content) {
        case RECORDING -> receiver.recording(name, in);
        case GZIP -> gunzip(name, in, deeper(depth));
        case ZIP -> unzip(name, in, deeper(depth));
        default -> throw new Unreadable(content);
      }
    } catch (EOFException e) {
      throw new Unreadable("it is cut short");
    } catch (ZipException e) {
      throw new Unreadable("the archive cannot be unpacked (" + e.getMessage() + ")");
    }
  }

  private static int deeper(int depth) throws Unreadable {
    if (depth == DEEPEST) {
      throw new Unreadable("archives are nested deeper than the limit of " + DEEPEST);
    }
    return depth + 1;
  }

  private void gunzip(String name, InputStream in, int depth) throws IOException {
    // GZIPInputStream reads a further member only if its source says that bytes are available.
    InputStream members =
        new BufferedInputStream(in) {
          @Override
          public synchronized int available() {
            return 1;
          }
        };
    try (InputStream inflated = new GZIPInputStream(members, 1 << 16)) {
      open(name, new Metered(inflated, this::count), depth);
    }
  }

  private void unzip(String name, InputStream in, int depth) throws IOException {
    Members members = new Members(warnings);
    // The charset is for names that are not marked as UTF-8. This one accepts any bytes.
    try (ZipInputStream zip = new ZipInputStream(in, StandardCharsets.ISO_8859_1)) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (++entries > MOST_ENTRIES) {
          throw new Refusal(file + ": it has more entries than the limit of " + MOST_ENTRIES);
        }
        InputStream body = new Metered(zip, this::count);
        String member = name + "!" + entry.getName();
        if (!entry.isDirectory()) {
          members.read(member, () -> open(member, body, depth));
        }
        body.transferTo(OutputStream.nullOutputStream());
      }
    } catch (EOFException | ZipException e) {
      if (!members.anyRead()) {
        throw e;
      }
      warnings.accept(name + ": the archive is cut short or damaged; using what comes before");
    }
    members.requireOne("the archive");
  }

  private void count(long bytes) {
    unpacked += bytes;
    if (unpacked > ALWAYS_ALLOWED + LARGEST_RATIO * packed) {
      throw new Refusal(
          file + ": it unpacks to more than the limit of " + LARGEST_RATIO + " times its size");
    }
  }
}
