package dev.linger.agent.sampling;

import dev.linger.events.RootPath;
import dev.linger.events.Step;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Paths and search results for tests. */
final class RootPaths {
  private RootPaths() {}

  /** A path from a static field of the shop to one of so many entries. */
  static RootPath field(String name, long entries) {
    return new RootPath(
        RootPath.Kind.STATIC,
        "",
        false,
        List.of(
            new Step("Shop", name, Step.Role.STATIC, 1, false),
            new Step("Entry", "value", Step.Role.FIELD, entries, false)));
  }

  static RootPath local(String method) {
    return new RootPath(RootPath.Kind.LOCAL, "local in " + method, false, List.of());
  }

  /** A complete search with the JVM's roots, without a collection before it. */
  static Reachability search(long time, Map<Tracked, Reachability.Paths> reached) {
    return new Reachability(time, -1, true, true, reached, Set.of());
  }

  static Reachability.Paths by(RootPath path) {
    return new Reachability.Paths(path, null, /* current= */ true);
  }
}
