package dev.linger.agent.source;

import dev.linger.Options;
import java.util.List;

/** The classes whose allocations are sampled, as {@code include} and {@code exclude} say. */
public final class ClassFilter {
  private final List<String> include;
  private final List<String> exclude;

  public ClassFilter(Options options) {
    include = options.include();
    exclude = options.exclude();
  }

  public boolean acceptsAll() {
    return include.isEmpty() && exclude.isEmpty();
  }

  /** Whether a class, or a frame in it, is sampled. Its name has dots. */
  public boolean accepts(String name) {
    return !matches(exclude, name) && (include.isEmpty() || matches(include, name));
  }

  public boolean isSameAs(ClassFilter other) {
    return include.equals(other.include) && exclude.equals(other.exclude);
  }

  private static boolean matches(List<String> prefixes, String name) {
    for (int i = 0; i < prefixes.size(); i++) {
      if (name.startsWith(prefixes.get(i))) {
        return true;
      }
    }
    return false;
  }
}
