package dev.linger.analyzer.hprof;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Maps a heap dump into memory. One that is gzipped is first unpacked into a scratch file. */
public final class DumpFile {
  private static final int BUFFER = 1 << 18;

  private DumpFile() {}

  /** Takes the share of the file that has been unpacked, as it goes. */
  public static Mapped map(Path path, Scratch scratch, DoubleConsumer unpacked) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      Mapped plain = new Mapped(file, FileChannel.MapMode.READ_ONLY, file.size());
      if (plain.size() < 2
          || plain.u2(0) != Character.reverseBytes((char) GZIPInputStream.GZIP_MAGIC)) {
        return plain;
      }
      FileChannel copy = scratch.newFile();
      unpack(file, copy, unpacked);
      return new Mapped(copy, FileChannel.MapMode.READ_ONLY, copy.size());
    }
  }

  private static void unpack(FileChannel file, FileChannel copy, DoubleConsumer unpacked)
      throws IOException {
    byte[] buffer = new byte[BUFFER];
    try (InputStream in = new GZIPInputStream(Channels.newInputStream(file), BUFFER)) {
      for (int read; (read = in.read(buffer)) >= 0; ) {
        write(ByteBuffer.wrap(buffer, 0, read), copy);
        unpacked.accept((double) file.position() / (double) file.size());
      }
    } catch (EOFException e) {
      // It was cut off, which the records show too.
    } catch (ZipException e) {
      throw BadDump.damaged("gzip finds " + e.getMessage());
    }
  }

  private static void write(ByteBuffer bytes, FileChannel copy) {
    try {
      while (bytes.hasRemaining()) {
        copy.write(bytes);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
