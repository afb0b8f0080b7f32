package dev.linger.agent.offheap.state;

import dev.linger.events.Category;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The hooks in native libraries, and their table of samples that have not been released. */
public interface HookTable {
  int SLOTS = 8192;

  /** A descriptor's size as a sample: roughly what the kernel keeps for an open file. */
  int DESCRIPTOR_BYTES = 256;

  /** What is sampled at a rate of its own. */
  enum Resource {
    MEMORY(Category.MALLOC),
    DESCRIPTORS(Category.DESCRIPTOR);

    final Category category;

    Resource(Category category) {
      this.category = category;
    }
  }

  /** What a sample is. */
  enum Kind {
    BLOCK(""),
    MAPPING(""),
    FILE("file"),
    DIRECTORY("directory"),
    SOCKET("socket"),
    PIPE("pipe"),
    EVENT("event queue");

    final String descriptorType;

    Kind(String descriptorType) {
      this.descriptorType = descriptorType;
    }

    Resource resource() {
      return this == BLOCK || this == MAPPING ? Resource.MEMORY : Resource.DESCRIPTORS;
    }
  }

  /**
   * One sample.
   *
   * @param address a descriptor's number, or where the memory starts
   * @param frames the Java stack, which is empty on a native thread and where it could not be taken
   */
  record Entry(
      Kind kind,
      long address,
      long size,
      long weight,
      long ageMillis,
      boolean onJavaThread,
      String thread,
      List<String> frames) {
    Entry withoutStack() {
      return new Entry(kind, address, size, weight, ageMillis, onJavaThread, thread, List.of());
    }
  }

  /** The mean bytes between samples, or 0 for none, and the credit left before that lengthens. */
  record Rate(int interval, int credit) {}

  /**
   * Hooks the libraries that are new, or checks them all. Gives a number that changes with them.
   */
  long hookLibraries(boolean all);

  /** The library that releases this resource without a hook, if there is one. */
  Optional<String> unhookedIn(Resource resource);

  Rate rate(Resource resource);

  void rate(Resource resource, Rate rate);

  /** Fills in a number for each slot that identifies its sample, or 0. */
  void serials(int[] serials);

  /** Empty if the sample has been released meanwhile. */
  Optional<Entry> read(int slot, int serial);

  /** An address in the native code that asked for a sample, or 0 if that is not to be tracked. */
  long caller(int slot, int serial);

  /** The start of the name of the thread that last released a sample in this slot. */
  String releaser(int slot);

  /** Has the hooks make time for a Java stack from the native code and thread of a sample. */
  void wantStackLike(int slot, int serial);

  void drop(int slot, int serial);

  /** Drops the samples of a block or range. */
  void forget(long address, long size);

  /** An address as {@code library!symbol}, where either may be missing. */
  String describe(long caller);

  long resident(long address, long size);

  boolean isOpen(int descriptor);

  /** The addresses of those blocks that the allocator's own records show to be free. */
  Set<Long> freedAmong(Map<Long, Long> sizesByAddress);

  /** Stops sampling, and takes the hooks out. */
  void close();
}
