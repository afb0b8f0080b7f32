package dev.linger.events.verdict;

import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Names that stay the same across runs and changed line numbers. */
public final class Fingerprint {
  private static final Pattern GENERATED =
      Pattern.compile(
          "[/.+]0x\\p{XDigit}+|(?<=\\$|\\$Proxy|Accessor)\\d+|(?<=\\$\\$)\\p{XDigit}{6,}");
  private static final Pattern DIGITS = Pattern.compile("\\d+");

  private Fingerprint() {}

  /** The fingerprint of a site: its type and methods. */
  public static String of(Site site) {
    return of(
        Stream.concat(Stream.of(site.type()), site.stack().stream().map(Site::method)).toList());
  }

  /**
   * The fingerprint that the first release gave to a leak, which lists of allowed leaks may still
   * have. It covered the last three fields of the holder's path.
   */
  public static String former(Suspect suspect) {
    RootPath path = suspect.path();
    return path == null ? suspect.fingerprint() : Holders.formerFingerprint(path);
  }

  /** The fingerprint of a sequence of class, field or method names. */
  public static String of(List<String> names) {
    byte[] text = stable(String.join("\n", names)).getBytes(StandardCharsets.UTF_8);
    // Checksums and not a digest: in the agent, that would start the security providers.
    CRC32 high = new CRC32();
    CRC32C low = new CRC32C();
    high.update(text);
    low.update(text);
    return HexFormat.of().toHexDigits((high.getValue() << 32) | low.getValue()).substring(4);
  }

  /** Drops the counters and addresses that compilers and the JVM put into generated names. */
  static String stable(String name) {
    return GENERATED.matcher(name).replaceAll("");
  }

  /** Makes the threads of one pool alike. */
  static String withoutNumbers(String name) {
    return DIGITS.matcher(stable(name)).replaceAll("#");
  }
}
