package dev.linger.agent.host;

import dev.linger.events.Emission;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;

/**
 * This process's address space, as Linux shows it. It leaves {@code smaps} alone: while the kernel
 * walks all the page tables for that, the application can neither map nor unmap memory.
 */
public final class ProcessMemory {
  private static final int PAGES_AT_ONCE = 512;

  /** A larger range is estimated from so many stretches, evenly spread. */
  private static final int MOST_STRETCHES = 32;

  private final RandomAccessFile file;

  /** One mapping. The name of an anonymous one is empty. */
  public record Mapping(long start, long end, String permissions, String name) {}

  private ProcessMemory(String name) throws IOException {
    file = new RandomAccessFile(name, "r");
  }

  /** Makes something of what it {@linkplain #read reads}. */
  public interface Reading<T> {
    T from(ProcessMemory memory) throws IOException;
  }

  /** Runs a reading, and gives {@code unreadable} where a plain read would crash. */
  public static <T> T with(Reading<T> reading, T unreadable) {
    return with("/proc/self/mem", reading, unreadable);
  }

  /** Closing takes heap, so after an {@link OutOfMemoryError} the file is left to its cleaner. */
  private static <T> T with(String name, Reading<T> reading, T unreadable) {
    try {
      ProcessMemory memory = new ProcessMemory(name);
      T result;
      try {
        result = reading.from(memory);
      } catch (IOException e) {
        result = unreadable;
      }
      memory.file.close();
      return result;
    } catch (IOException e) {
      return unreadable;
    }
  }

  /** So many words from an address on. */
  public long[] read(long address, int count) throws IOException {
    byte[] bytes = new byte[count * Long.BYTES];
    file.seek(address);
    file.readFully(bytes);
    long[] words = new long[count];
    ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asLongBuffer().get(words);
    return words;
  }

  /** Every mapping, in the order of their addresses. None but on Linux. */
  public static List<Mapping> mappings() {
    String name = "/proc/self/maps";
    return new File(name).canRead() ? with(name, ProcessMemory::listed, List.of()) : List.of();
  }

  private List<Mapping> listed() throws IOException {
    List<Mapping> mappings = new ArrayList<>();
    BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(new FileInputStream(file.getFD()), StandardCharsets.ISO_8859_1));
    for (String line; (line = lines.readLine()) != null; ) {
      String[] columns = line.split(" ", 6);
      int dash = columns[0].indexOf('-');
      mappings.add(
          new Mapping(
              Long.parseUnsignedLong(columns[0], 0, dash, 16),
              Long.parseUnsignedLong(columns[0], dash + 1, columns[0].length(), 16),
              columns[1],
              columns.length < 6 ? "" : columns[5].strip()));
    }
    return mappings;
  }

  /** The bytes of a range that are in physical memory, or -1. */
  public static long resident(long start, long end) {
    String name = "/proc/self/pagemap";
    if (!new File(name).canRead()) {
      return Emission.UNKNOWN;
    }
    return with(name, table -> table.present(start, end), Emission.UNKNOWN);
  }

  private long present(long start, long end) throws IOException {
    int page = Unsafe.getUnsafe().pageSize();
    long pages = (end - start + page - 1) / page;
    long stride = Math.max(PAGES_AT_ONCE, pages / MOST_STRETCHES);
    long seen = 0;
    long present = 0;
    for (long first = 0; first < pages; first += stride) {
      int count = (int) Math.min(PAGES_AT_ONCE, pages - first);
      for (long entry : read((start / page + first) * Long.BYTES, count)) {
        present += entry >>> (Long.SIZE - 1);
      }
      seen += count;
    }
    return Math.round((double) (end - start) * (double) present / (double) Math.max(1, seen));
  }
}
