package dev.linger.agent.sampling;

import dev.linger.events.Category;
import dev.linger.events.Site;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Decodes stacks into shared sites and frames. Those that no sample uses are collected. */
public final class Sites {
  private static final Site OWN = new Site(Category.HEAP, "Linger", List.of());
  private static final @Nullable String MODULE = Sites.class.getModule().getName();

  private final int depth;
  private final Map<String, WeakReference<String>> frames = new WeakHashMap<>();
  private final Map<Site, WeakReference<Site>> sites = new WeakHashMap<>();

  public Sites(int depth) {
    this.depth = depth;
  }

  /** Whether this is the stand-in for everything that the profiler itself allocates. */
  @SuppressWarnings("ReferenceEquality")
  public static boolean isOwn(Site site) {
    return site == OWN;
  }

  public Site decode(Category category, String type, @Nullable Throwable trace) {
    StackTraceElement[] elements = trace == null ? new StackTraceElement[0] : trace.getStackTrace();
    int first = 0;
    while (first < elements.length
        && (isEngine(elements[first]) || isPlumbing(elements[first], category))) {
      first++;
    }
    List<String> stack = new ArrayList<>();
    for (int i = first; i < elements.length; i++) {
      StackTraceElement element = elements[i];
      if (isEngine(element) || element.getClassName().startsWith("dev.linger.agent.boot.")) {
        return OWN;
      }
      if (stack.size() < depth) {
        String method = element.getClassName() + "." + element.getMethodName();
        stack.add(
            intern(
                frames,
                element.getLineNumber() < 0 ? method : method + ":" + element.getLineNumber()));
      }
    }
    return intern(
        sites,
        new Site(category, category == Category.HEAP ? typeName(type) : type, List.copyOf(stack)));
  }

  private static boolean isEngine(StackTraceElement element) {
    return MODULE != null && MODULE.equals(element.getModuleName());
  }

  /** The frames between the engine and the code that allocated. */
  private static boolean isPlumbing(StackTraceElement element, Category category) {
    String name = element.getClassName();
    return name.startsWith("java.lang.LingerHook")
        || name.equals("java.lang.invoke.DirectMethodHandle")
        || (category == Category.CLASS_LOADER && name.startsWith("sun.instrument."))
        || (category == Category.EXTERNAL
            && (name.startsWith("dev.linger.NativeMemory")
                || name.equals("dev.linger.EngineLink")));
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
            : java.lang.constant.ClassDesc.ofDescriptor(name.substring(dimensions)).displayName();
    return element + "[]".repeat(dimensions);
  }

  private static <T> T intern(Map<T, WeakReference<T>> table, T value) {
    WeakReference<T> reference = table.get(value);
    T shared = reference == null ? null : reference.get();
    if (shared != null) {
      return shared;
    }
    table.put(value, new WeakReference<>(value));
    return value;
  }
}
