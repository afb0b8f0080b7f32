package dev.linger.events;

import java.util.List;
import jdk.jfr.Label;
import jdk.jfr.Name;

/**
 * A type and the whole stack that allocates it.
 *
 * @param type for {@code malloc} the library, for a descriptor its kind, and for classes the
 *     pattern of their names
 * @param stack frames as {@code class.method:line}, or {@code class.method} where the line is not
 *     known, starting at the allocating one, which may be a {@link #isNativeFrame native frame}
 */
@Name("linger.Site")
@Label("Allocation Site")
public record Site(
    @Label("Category") Category category,
    @Label("Type") String type,
    @Label("Stack") List<String> stack) {

  private static final List<String> PLATFORM =
      List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");
  private static final int DEEPEST_BINDING = 10;

  /** Whether a frame or class name belongs to the JDK. */
  public static boolean isPlatform(String name) {
    for (int i = 0; i < PLATFORM.size(); i++) {
      if (name.startsWith(PLATFORM.get(i))) {
        return true;
      }
    }
    return false;
  }

  /** A frame without its line number. */
  public static String method(String frame) {
    int colon = frame.lastIndexOf(':');
    boolean hasLine = colon > 0 && colon < frame.length() - 1;
    for (int i = colon + 1; hasLine && i < frame.length(); i++) {
      hasLine = frame.charAt(i) >= '0' && frame.charAt(i) <= '9';
    }
    return hasLine ? frame.substring(0, colon) : frame;
  }

  /** The site with only its allocating frame: the bucket for sites too rare to keep apart. */
  public Site origin() {
    return stack.size() <= 1 ? this : new Site(category, type, List.of(stack.get(0)));
  }

  /** Whether a frame is in native code. Such a frame is written {@code library!symbol}. */
  public static boolean isNativeFrame(String frame) {
    return frame.indexOf('!') >= 0;
  }

  /** Whether a frame asks a class loader for a class by its name. */
  public static boolean loadsByName(String frame) {
    return method(frame).endsWith(".loadClass");
  }

  /** Whether its classes were asked for by name. Their stacks start where they were. */
  public boolean isLoadedByName() {
    return category == Category.CLASSES && !stack.isEmpty() && loadsByName(stack.get(0));
  }

  /**
   * What sites have in common whose memory counts together where no path shows a holder: the
   * calling method. One method loads all of an application's classes, so those go by their names.
   */
  public String family() {
    return isLoadedByName() ? type : method(caller());
  }

  /** The Java method through which a native library was entered, or nothing. */
  public String nativeMethod() {
    return afterBinding() > 0 && stack.size() > 1 ? method(stack.get(1)) : "";
  }

  /** The first frame outside the JDK and the allocator, or the allocating one, or the type. */
  public String caller() {
    for (int i = afterBinding(); i < stack.size(); i++) {
      if (!isPlatform(stack.get(i)) && !isAllocator(stack.get(i))) {
        return stack.get(i);
      }
    }
    return stack.isEmpty() ? type : stack.get(0);
  }

  /**
   * The index of the frame that calls a native library's Java classes. One object allocates in
   * several of their methods, and is still one leak. They are taken to be the packages beside the
   * native method's. If no code outside those is near, they are the application's own packages, and
   * only the native method is passed over.
   */
  private int afterBinding() {
    if (stack.isEmpty() || !isNativeFrame(stack.get(0))) {
      return 0;
    }
    if (stack.size() <= 2 || isPlatform(stack.get(1))) {
      return 1;
    }
    String own = parent(parent(method(stack.get(1))));
    String binding = (parent(own).contains(".") ? parent(own) : own) + ".";
    for (int i = 2; i < Math.min(stack.size(), DEEPEST_BINDING); i++) {
      if (!stack.get(i).startsWith(binding) && !isPlatform(stack.get(i))) {
        return i;
      }
    }
    return 2;
  }

  private static String parent(String name) {
    return name.substring(0, Math.max(0, name.lastIndexOf('.')));
  }

  private boolean isAllocator(String frame) {
    return category.isNative()
        && (frame.contains("netty.buffer.") || frame.contains("netty.util."));
  }
}
