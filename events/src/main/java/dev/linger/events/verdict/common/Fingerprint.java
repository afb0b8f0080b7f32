package dev.linger.events.verdict.common;

import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Step;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Names that stay the same across runs and changed line numbers. */
public final class Fingerprint {
  private static final Pattern GENERATED =
      Pattern.compile(
          "[/.+]0x\\p{XDigit}+|(?<=\\$|\\$Proxy|Accessor)\\d+|(?<=\\$\\$)\\p{XDigit}{6,}");

  private Fingerprint() {}

  /** The fingerprint of a site: its type and methods. */
  public static String of(Site site) {
    List<String> names = new ArrayList<>(List.of(site.type()));
    names.addAll(Lists.map(site.stack(), Site::method));
    return of(names);
  }

  /**
   * The fingerprint that the first release gave to a leak with this path, which lists of allowed
   * leaks may still have. It covered the last three fields up to the holder.
   */
  public static String former(RootPath whole) {
    RootPath path = whole.fromLastStatic();
    List<Step> steps = Lists.filter(path.steps(), s -> s.role() != Step.Role.THREAD_LOCAL);
    RootPath former = new RootPath(path.kind(), path.root(), path.soft(), steps);
    List<String> names = names(former, Math.max(0, former.holderStep()) + 1);
    return of(names.subList(Math.max(0, names.size() - 3), names.size()));
  }

  /**
   * The root and the named ones of a path's first steps, in a form that is the same in every run.
   */
  public static List<String> names(RootPath path, int steps) {
    List<String> names = new ArrayList<>();
    if (!path.root().isEmpty()) {
      names.add(withoutNumbers(path.root()));
    }
    Lists.filter(path.steps().subList(0, Math.min(steps, path.steps().size())), Step::isNamed)
        .forEach(step -> names.add(stable(step.text())));
    return names;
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
  public static String stable(String name) {
    // Most names have neither, and the pattern is slow to find that out.
    boolean mayBeGenerated = name.contains("$$");
    for (char digit = '0'; digit <= '9' && !mayBeGenerated; digit++) {
      mayBeGenerated = name.indexOf(digit) >= 0;
    }
    return mayBeGenerated ? GENERATED.matcher(name).replaceAll("") : name;
  }

  /** Makes the threads of one pool alike. */
  public static String withoutNumbers(String name) {
    return RootPath.withoutNumbers(stable(name));
  }
}
