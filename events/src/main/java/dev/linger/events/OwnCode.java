package dev.linger.events;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells the user's own code from that of libraries and the JDK.
 *
 * @param packages packages or classes, each with all that is inside it; empty if they are not known
 */
public record OwnCode(List<String> packages) {
  public static final OwnCode UNKNOWN = new OwnCode(List.of());

  /** Domains under which many unrelated projects publish. */
  private static final Set<String> SHARED =
      Set.of("com.github", "io.github", "org.apache", "org.eclipse", "com.google");

  private static final Set<String> UNDER_A_COUNTRY = Set.of("ac", "co", "com", "gov", "org");
  private static final int LONGEST_TOP_DOMAIN = 3;

  /**
   * The package that a class shares with the rest of its project: {@code com.shop} for {@code
   * com.shop.web.Main}. A class in no package stands for itself.
   */
  public static String projectOf(String className) {
    List<String> names = List.of(className.split("\\.", -1));
    if (names.size() == 1) {
      return className.split("\\$", -1)[0];
    }
    boolean shared =
        SHARED.contains(names.get(0) + "." + names.get(1))
            || UNDER_A_COUNTRY.contains(names.get(1));
    int length = shared ? 3 : names.get(0).length() <= LONGEST_TOP_DOMAIN ? 2 : 1;
    return String.join(".", names.subList(0, Math.min(length, names.size() - 1)));
  }

  public boolean isKnown() {
    return !packages.isEmpty();
  }

  /** Whether the user wrote a frame, field or class. Proxies and other generated code are not. */
  public boolean contains(String name) {
    for (String prefix : packages) {
      if (name.startsWith(prefix)
          && (prefix.endsWith(".")
              || name.length() == prefix.length()
              || ".$:[".indexOf(name.charAt(prefix.length())) >= 0)) {
        return !name.contains("$$") && !Site.isNativeFrame(name);
      }
    }
    return false;
  }

  /** The innermost of the user's frames. */
  public Optional<String> frameOf(Site site) {
    for (String frame : site.stack()) {
      if (contains(frame)) {
        return Optional.of(frame);
      }
    }
    return Optional.empty();
  }

  /** The same for the largest site of a leak that has one. */
  public Optional<String> frameOf(Suspect suspect) {
    List<Site> sites = new ArrayList<>(List.of(suspect.site()));
    sites.addAll(suspect.origin().sites());
    for (Site site : sites) {
      Optional<String> frame = frameOf(site);
      if (frame.isPresent()) {
        return frame;
      }
    }
    return Optional.empty();
  }
}
