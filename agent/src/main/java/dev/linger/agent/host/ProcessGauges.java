package dev.linger.agent.host;

import dev.linger.events.Emission;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * What Linux says about this process. Elsewhere every figure is unknown. It reads through {@code
 * java.io} alone: a file channel would initialise the JDK's networking before {@code main} could
 * configure it.
 */
public final class ProcessGauges {
  private static final long LARGEST_GUARD = 256 << 10;

  /** Less shared memory than this is not worth a walk of the page tables. */
  private static final long NOTABLE_SHARED = 4 << 20;

  private final File root;
  private final Paced sharedPace;
  private final Paced descriptorPace;
  private double sharedOnce = 1;
  private long descriptors = Emission.UNKNOWN;

  /** One mapping of the address space. */
  public record Mapping(long start, long end, long resident, boolean stack) {}

  /**
   * Figures that are read together.
   *
   * @param memory anonymous and shared memory, each page once, without the page cache of files
   */
  public record Status(long memory, long threads) {}

  public ProcessGauges() {
    this(new File("/"), System::nanoTime);
  }

  /** Reads {@code proc} and {@code sys} under {@code root}. */
  ProcessGauges(File root, LongSupplier nanoTime) {
    this.root = root;
    this.sharedPace = new Paced(nanoTime, 0);
    this.descriptorPace = new Paced(nanoTime, 0);
  }

  public synchronized Status status() {
    String status = read("proc/self/status");
    long anonymous = number(status, "RssAnon:");
    long shared = Math.max(0, number(status, "RssShmem:"));
    // ZGC on JDK 17 maps its heap three times, and the resident size counts a page in each.
    if (shared * 1024 >= NOTABLE_SHARED && sharedPace.begin()) {
      long once = number(read("proc/self/smaps_rollup"), "Pss_Shmem:");
      sharedOnce = once < 0 ? 1 : Math.min(1, (double) once / (double) shared);
      sharedPace.done();
    }
    return new Status(
        anonymous < 0
            ? Emission.UNKNOWN
            : 1024 * (anonymous + Math.round((double) shared * sharedOnce)),
        number(status, "Threads:"));
  }

  public synchronized long descriptors() {
    File folder = new File(root, "proc/self/fd");
    // Since Linux 6.2 the folder's size is their number.
    long size = folder.length();
    if (size > 0) {
      return size;
    }
    if (descriptorPace.begin()) {
      String[] names = folder.list();
      descriptors = names == null ? descriptors : names.length - 1;
      descriptorPace.done();
    }
    return descriptors;
  }

  public long descriptorLimit() {
    return number(read("proc/self/limits"), "Max open files");
  }

  /** The container's memory limit, or -1 if it has none below the machine's memory. */
  public long memoryLimit() {
    long limit = groupLimit("memory", "memory.limit_in_bytes", "memory.max");
    return limit < 1024 * number(read("proc/meminfo"), "MemTotal:") ? limit : Emission.UNKNOWN;
  }

  /** The container's limit on threads and processes, or -1. */
  public long threadLimit() {
    return groupLimit("pids", "pids.max", "pids.max");
  }

  /** The lowest limit from this process's control group up to the root of what it can see. */
  private long groupLimit(String controller, String firstVersion, String secondVersion) {
    long lowest = Emission.UNKNOWN;
    for (String line : read("proc/self/cgroup").split("\n", -1)) {
      String[] parts = line.split(":", 3);
      boolean unified = parts.length == 3 && parts[1].isEmpty();
      if (unified || (parts.length == 3 && List.of(parts[1].split(",", -1)).contains(controller))) {
        for (String group = parts[2] + "/"; group.contains("/"); ) {
          group = group.substring(0, group.lastIndexOf('/'));
          String file = unified ? secondVersion : firstVersion;
          long limit = number(read("sys/fs/cgroup/" + parts[1] + group + "/" + file), "");
          lowest = limit >= 0 && (lowest < 0 || limit < lowest) ? limit : lowest;
        }
      }
    }
    return lowest;
  }

  /** Every mapping. This walks the page tables, so it is for dumps and queries only. */
  public static List<Mapping> mappings() {
    List<Mapping> mappings = new ArrayList<>();
    try (BufferedReader lines =
        new BufferedReader(new FileReader("/proc/self/smaps", StandardCharsets.ISO_8859_1), 2048)) {
      long start = 0;
      long end = 0;
      long guardEnd = -1;
      boolean stack = false;
      for (String line; (line = lines.readLine()) != null; ) {
        // A mapping starts with its range, and the names of its figures with a capital.
        if (!line.isEmpty() && !Character.isUpperCase(line.charAt(0))) {
          String[] header = line.split(" ", 6);
          int dash = header[0].indexOf('-');
          start = Long.parseUnsignedLong(header[0].substring(0, dash), 16);
          end = Long.parseUnsignedLong(header[0].substring(dash + 1), 16);
          // A thread's stack is anonymous memory right above a few guard pages.
          stack = start == guardEnd && header[1].startsWith("rw") && header[4].equals("0");
          guardEnd = header[1].startsWith("---") && end - start <= LARGEST_GUARD ? end : -1;
        } else if (line.startsWith("Rss:")) {
          mappings.add(new Mapping(start, end, 1024 * number(line, "Rss:"), stack));
        }
      }
    } catch (IOException e) {
      return List.of();
    }
    return mappings;
  }

  /** The number that follows a key at the start of a line, or -1. */
  private static long number(String text, String key) {
    int at = text.startsWith(key) ? 0 : text.indexOf('\n' + key) + 1;
    if (at == 0 && !text.startsWith(key)) {
      return Emission.UNKNOWN;
    }
    at += key.length();
    while (at < text.length() && (text.charAt(at) == ' ' || text.charAt(at) == '\t')) {
      at++;
    }
    int end = at;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end == at || end - at > 18 ? Emission.UNKNOWN : Long.parseLong(text, at, end, 10);
  }

  /** The start of a small file, or nothing. */
  private String read(String path) {
    File file = new File(root, path);
    // An exception would be an event in the application's flight recording.
    if (!file.canRead()) {
      return "";
    }
    try (InputStream in = new FileInputStream(file)) {
      byte[] bytes = new byte[4096];
      int length = in.readNBytes(bytes, 0, bytes.length);
      return new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }
}
