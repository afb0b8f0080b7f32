package dev.linger.agent.offheap;

import dev.linger.agent.offheap.state.HookTable;
import dev.linger.hook.HookNative;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** What the tracker has had to leave out. Each gap is logged once, and goes into every report. */
final class Gaps {
  private final Consumer<String> warn;
  private final CopyOnWriteArrayList<String> sentences = new CopyOnWriteArrayList<>();
  private int turnedOff;

  Gaps(Consumer<String> warn) {
    this.warn = warn;
  }

  /** One that the user has asked for is not worth a warning. */
  void chosen(String sentence) {
    sentences.addIfAbsent(sentence);
  }

  void add(String sentence) {
    if (sentences.addIfAbsent(sentence)) {
      warn.accept(sentence);
    }
  }

  void unhookedIn(HookTable.Resource resource, String library) {
    add(
        (resource == HookTable.Resource.MEMORY ? "malloc is" : "descriptors are")
            + " not tracked: "
            + library
            + " releases through a function that cannot be hooked, or that another tool has hooked");
  }

  /** Takes note of the bits of {@link HookNative#turnedOff}. */
  void turnedOff(int bits) {
    for (int fresh = bits & ~turnedOff; fresh != 0; fresh &= fresh - 1) {
      add(
          name(Integer.lowestOneBit(fresh))
              + " are not tracked: this release of the JDK or of Netty has no place for their hooks");
    }
    turnedOff = bits;
  }

  private static String name(int bit) {
    return switch (bit) {
      case HookNative.BLOCKS -> "direct buffers, arenas and Unsafe blocks";
      case HookNative.ZLIB -> "zlib streams";
      case HookNative.MAPPINGS -> "mapped files";
      case HookNative.THREADS -> "thread stacks";
      default -> "Netty buffers";
    };
  }

  List<String> all() {
    return List.copyOf(sentences);
  }
}
