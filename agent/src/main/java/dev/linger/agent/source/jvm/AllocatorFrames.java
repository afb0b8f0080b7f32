package dev.linger.agent.source.jvm;

import java.util.List;

/**
 * The JDK's methods that only make what their caller asks for, as {@code new} would. Compiled code
 * replaces them and shows no frame for them, so keeping their frames would split one site in two.
 */
final class AllocatorFrames {
  private static final List<String> PREFIXES =
      List.of(
          "java.lang.Object.clone",
          "java.lang.invoke.DirectMethodHandle.allocateInstance",
          "java.lang.reflect.Array.",
          "java.util.Arrays.copyOf",
          "jdk.internal.misc.Unsafe.allocate",
          "jdk.internal.reflect.NativeConstructorAccessorImpl.newInstance0");

  private AllocatorFrames() {}

  /** A stack without those at its inner end. */
  static List<String> strip(List<String> frames) {
    int first = 0;
    while (first < frames.size() - 1 && isAllocator(frames.get(first))) {
      first++;
    }
    return frames.subList(first, frames.size());
  }

  private static boolean isAllocator(String frame) {
    for (int i = 0; i < PREFIXES.size(); i++) {
      if (frame.startsWith(PREFIXES.get(i))) {
        return true;
      }
    }
    return false;
  }
}
