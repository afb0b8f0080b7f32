package dev.linger.agent.sampling;

import dev.linger.agent.source.CapturedStack;
import dev.linger.agent.source.Stacks;
import dev.linger.events.Category;
import dev.linger.events.Site;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Decodes stacks into shared sites. Those that no sample uses are collected. */
public final class Sites {
  private static final Site OWN = new Site(Category.HEAP, "Linger", List.of());

  private static final List<String> PRIMITIVES =
      List.of("boolean", "byte", "char", "short", "int", "long", "float", "double");

  private final int depth;

  private final Map<Site, WeakReference<Site>> sites = new WeakHashMap<>();

  public Sites(int depth) {
    this.depth = depth;
  }

  /** Whether this is the stand-in for everything that the profiler itself allocates. */
  @SuppressWarnings("ReferenceEquality")
  public static boolean isOwn(Site site) {
    return site == OWN;
  }

  public Site decode(Category category, String type, @Nullable CapturedStack captured) {
    List<String> all = captured == null ? List.of() : captured.frames();
    int first = 0;
    while (first < all.size() && isPlumbing(all.get(first), category)) {
      first++;
    }
    all = all.subList(first, all.size());
    if (Stacks.isOwn(all)) {
      return OWN;
    }

    return intern(
        new Site(
            category,
            category == Category.HEAP ? typeName(type) : type,
            List.copyOf(Stacks.cut(all, depth))));
  }

  /** The frames between a hook and the code that asked for the memory. */
  private static boolean isPlumbing(String frame, Category category) {
    return category == Category.EXTERNAL
        && (frame.startsWith("dev.linger.NativeMemory")
            || frame.startsWith("dev.linger.EngineLink."));
  }

  /** Turns what {@code Class.getName} gives into what the source would say. */
  private static String typeName(String name) {
    int dimensions = name.lastIndexOf('[') + 1;
    if (dimensions == 0) {
      return name;
    }
    String element =
        name.endsWith(";")
            ? name.substring(dimensions + 1, name.length() - 1)
            : PRIMITIVES.get("ZBCSIJFD".indexOf(name.charAt(dimensions)));
    return element + "[]".repeat(dimensions);
  }

  private Site intern(Site site) {
    WeakReference<Site> reference = sites.get(site);
    Site shared = reference == null ? null : reference.get();
    if (shared != null) {
      return shared;
    }
    sites.put(site, new WeakReference<>(site));
    return site;
  }
}
