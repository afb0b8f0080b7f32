package dev.linger.agent.host;

import dev.linger.events.Emission;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Linux says about this process. Elsewhere every figure is unknown. */
public final class ProcessGauges {
  private static final Pattern MAPPING =
      Pattern.compile("^(\\p{XDigit}+)-(\\p{XDigit}+) (\\S+) \\S+ \\S+ (\\d+)");
  private static final long LARGEST_GUARD = 256 << 10;

  private ProcessGauges() {}

  /** One mapping of the address space. */
  public record Mapping(long start, long end, long resident, boolean stack) {}

  public static long resident() {
    return kilobytes("/proc/self/status", "VmRSS:");
  }

  static long machineMemory() {
    return kilobytes("/proc/meminfo", "MemTotal:");
  }

  /** Every mapping. This walks the page tables, so it is for dumps and queries only. */
  public static List<Mapping> mappings() {
    List<Mapping> mappings = new ArrayList<>();
    try (BufferedReader lines = open("/proc/self/smaps")) {
      long start = 0;
      long end = 0;
      long guardEnd = -1;
      boolean stack = false;
      for (String line; (line = lines.readLine()) != null; ) {
        Matcher header = MAPPING.matcher(line);
        if (header.lookingAt()) {
          start = Long.parseUnsignedLong(header.group(1), 16);
          end = Long.parseUnsignedLong(header.group(2), 16);
          // A thread's stack is anonymous memory right above a few guard pages.
          stack =
              start == guardEnd && header.group(3).startsWith("rw") && header.group(4).equals("0");
          guardEnd = header.group(3).startsWith("---") && end - start <= LARGEST_GUARD ? end : -1;
        } else if (line.startsWith("Rss:")) {
          mappings.add(new Mapping(start, end, bytes(line), stack));
        }
      }
    } catch (IOException e) {
      return List.of();
    }
    return mappings;
  }

  private static long kilobytes(String file, String key) {
    try (BufferedReader lines = open(file)) {
      for (String line; (line = lines.readLine()) != null; ) {
        if (line.startsWith(key)) {
          return bytes(line);
        }
      }
      return Emission.UNKNOWN;
    } catch (IOException e) {
      return Emission.UNKNOWN;
    }
  }

  private static long bytes(String line) {
    return 1024
        * Long.parseLong(line.substring(line.indexOf(':') + 1, line.lastIndexOf(' ')).strip());
  }

  private static BufferedReader open(String file) throws IOException {
    return new BufferedReader(new FileReader(file, StandardCharsets.ISO_8859_1), 2048);
  }
}
