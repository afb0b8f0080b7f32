package dev.linger.events;

import java.util.List;
import jdk.jfr.Label;
import jdk.jfr.Name;

/**
 * A type and the whole stack that allocates it.
 *
 * @param stack frames as {@code class.method:line}, or {@code class.method} where the line is not
 *     known, starting at the allocating one
 */
@Name("linger.Site")
@Label("Allocation Site")
public record Site(
    @Label("Category") Category category,
    @Label("Type") String type,
    @Label("Stack") List<String> stack) {

  private static final List<String> PLATFORM =
      List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

  /** Whether a frame or class name belongs to the JDK. */
  public static boolean isPlatform(String name) {
    return PLATFORM.stream().anyMatch(name::startsWith);
  }

  /** A frame without its line number. */
  public static String method(String frame) {
    int colon = frame.lastIndexOf(':');
    boolean hasLine =
        colon > 0
            && colon < frame.length() - 1
            && frame.substring(colon + 1).chars().allMatch(c -> c >= '0' && c <= '9');
    return hasLine ? frame.substring(0, colon) : frame;
  }

  /** The site with only its allocating frame: the bucket for sites too rare to keep apart. */
  public Site origin() {
    return stack.size() <= 1 ? this : new Site(category, type, List.of(stack.get(0)));
  }

  /** The first frame outside the JDK and the allocator, or the allocating one, or the type. */
  public String caller() {
    return stack.stream()
        .filter(frame -> !isPlatform(frame) && !isAllocator(frame))
        .findFirst()
        .orElse(stack.isEmpty() ? type : stack.get(0));
  }

  private boolean isAllocator(String frame) {
    return category.isNative()
        && (frame.contains("netty.buffer.") || frame.contains("netty.util."));
  }
}
