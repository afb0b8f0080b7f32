package dev.linger.agent.source;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names the frames that the C library has captured, and remembers recent ones. For one thread. */
public final class FrameTable {
  private static final int BITS = 12;
  private static final String HIDDEN = "";

  private final int[] ids = new int[1 << BITS];
  private final @Nullable String[] names = new String[1 << BITS];

  /** The frames that a stack trace would show, for the first {@code count} ids. */
  public List<String> frames(int[] stack, int count) {
    List<String> frames = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      int slot = (stack[i] * 0x9E3779B9) >>> (Integer.SIZE - BITS);
      String name = names[slot];
      if (name == null || ids[slot] != stack[i]) {
        name = readable(nameOf(stack[i])).intern();
        names[slot] = name;
        ids[slot] = stack[i];
      }
      if (!name.isEmpty()) {
        frames.add(name);
      }
    }
    return frames;
  }

  /** Turns {@code Ljava/util/List;of:1032} into {@code java.util.List.of:1032}. */
  static String readable(String name) {
    int end = name.indexOf(';');
    if (end < 0) {
      return Stacks.GAP;
    }
    String type = name.substring(1, end);
    // Only a hidden class has a dot in its signature. The holders are method handles' own code.
    if (type.indexOf('.') >= 0
        || (type.startsWith("java/lang/invoke/") && type.endsWith("$Holder"))) {
      return HIDDEN;
    }
    String method = name.substring(end + 1, name.length() - (name.endsWith(":-1") ? 3 : 0));
    return type.replace('/', '.') + "." + method;
  }

  private static native String nameOf(int id);
}
