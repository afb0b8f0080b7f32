package dev.linger.agent.instrument;

import dev.linger.Options;
import java.util.ArrayList;
import java.util.List;

/** Which classes get which hooks. */
final class Scope {
  /** The hooks themselves, the transformer's caller, and code that runs between two threads. */
  private static final List<String> NEVER =
      List.of(
          AllocationHooks.HOOK, "sun/instrument/", "java/lang/VirtualThread", "jdk/internal/vm/");

  private final List<String> include;
  private final List<String> exclude;
  private final boolean trackNative;

  Scope(Options options) {
    include = internal(options.include());
    exclude = internal(options.exclude());
    trackNative = options.nativeLevel() != Options.NativeLevel.OFF;
  }

  boolean samples(String name) {
    return !matches(NEVER, name)
        && !matches(exclude, name)
        && (include.isEmpty() || matches(include, name));
  }

  boolean tracksNative() {
    return trackNative;
  }

  boolean isSameAs(Scope other) {
    return include.equals(other.include)
        && exclude.equals(other.exclude)
        && trackNative == other.trackNative;
  }

  private static boolean matches(List<String> prefixes, String name) {
    for (int i = 0; i < prefixes.size(); i++) {
      if (name.startsWith(prefixes.get(i))) {
        return true;
      }
    }
    return false;
  }

  private static List<String> internal(List<String> prefixes) {
    List<String> names = new ArrayList<>();
    for (String prefix : prefixes) {
      names.add(prefix.replace('.', '/'));
    }
    return names;
  }
}
