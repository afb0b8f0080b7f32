package dev.linger.agent.host;

import dev.linger.events.Emission;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * What Linux says about this process. Elsewhere every figure is unknown. It reads through {@code
 * java.io} alone: a file channel would initialise the JDK's networking before {@code main} could
 * configure it.
 */
public final class ProcessGauges {
  private final File root;

  private final Paced descriptorPace;

  private long descriptors = Emission.UNKNOWN;

  /**
   * Figures that are read together. Those of memory leave out the page cache of files.
   *
   * @param shared counts a page once for each place where it is mapped
   */
  public record Status(long anonymous, long shared, long threads) {
    public static final Status UNKNOWN = new Status(Emission.UNKNOWN, 0, Emission.UNKNOWN);
  }

  public ProcessGauges() {
    this(new File("/"), System::nanoTime);
  }

  /** Reads {@code proc} and {@code sys} under {@code root}. */
  ProcessGauges(File root, LongSupplier nanoTime) {
    this.root = root;

    this.descriptorPace = new Paced(nanoTime, 0);
  }

  public Status status() {
    String status = read("proc/self/status");
    long anonymous = number(status, "RssAnon:");
    return anonymous < 0
        ? Status.UNKNOWN
        : new Status(
            1024 * anonymous,
            1024 * Math.max(0, number(status, "RssShmem:")),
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
    byte[] bytes = new byte[4096];
    int length;
    // An allocation that failed in here would be followed by two more, to close the file.
    try (InputStream in = new FileInputStream(file)) {
      length = in.readNBytes(bytes, 0, bytes.length);
    } catch (IOException e) {
      return "";
    }
    return new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
  }
}
