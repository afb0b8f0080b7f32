package dev.linger.analyzer.hprof;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.linger.events.heap.Arena;
import dev.linger.events.heap.Longs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Files and tables off the heap, for as long as one dump is read. Only the user can open a file,
 * and on Unix it loses its name as it is opened, so nothing stays behind however the process ends.
 *
 * <p>Tables are private mappings of an empty file. They take no space on the disk, and unlike
 * direct buffers they do not count against {@code -Xmx}.
 */
public final class Scratch implements Arena, AutoCloseable {
  private static final int PAGE_BITS = 18;
  private static final int PAGE = 1 << PAGE_BITS;

  /** A process may have only some ten thousand mappings, so pages are cut from larger ones. */
  private static final int PIECE = 64 * PAGE;

  private final List<FileChannel> files = new ArrayList<>();
  private final FileChannel empty;
  private ByteBuffer piece = ByteBuffer.allocate(0);

  public Scratch() throws IOException {
    empty = newFile();
  }

  FileChannel newFile() throws IOException {
    FileChannel file =
        FileChannel.open(Files.createTempFile("linger", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
    files.add(file);
    return file;
  }

  /** So many bytes of zero. */
  Mapped memory(long bytes) {
    try {
      return new Mapped(empty, FileChannel.MapMode.PRIVATE, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Longs table(long length) {
    Table table = new Table();
    table.ensure(length);
    return table;
  }

  private synchronized ByteBuffer page() {
    try {
      piece = piece.hasRemaining() ? piece : empty.map(FileChannel.MapMode.PRIVATE, 0, PIECE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    int start = piece.position();
    return piece.position(start + PAGE).slice(start, PAGE).order(ByteOrder.nativeOrder());
  }

  @Override
  public void close() throws IOException {
    for (FileChannel file : files) {
      file.close();
    }
  }

  private final class Table extends Longs {
    private static final int INDEX_BITS = PAGE_BITS - 3;

    private ByteBuffer[] pages = {};

    @Override
    public void ensure(long length) {
      while ((long) pages.length << INDEX_BITS < length) {
        pages = Arrays.copyOf(pages, pages.length + 1);
        pages[pages.length - 1] = page();
      }
    }

    @Override
    public long get(long index) {
      return pages[(int) (index >> INDEX_BITS)].getLong(((int) index << 3) & (PAGE - 1));
    }

    @Override
    public void set(long index, long value) {
      pages[(int) (index >> INDEX_BITS)].putLong(((int) index << 3) & (PAGE - 1), value);
    }

    @Override
    public long add(long index, long amount) {
      long sum = get(index) + amount;
      set(index, sum);
      return sum;
    }

    @Override
    public void free() {
      pages = new ByteBuffer[0];
    }
  }
}
