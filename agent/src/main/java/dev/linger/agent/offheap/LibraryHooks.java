package dev.linger.agent.offheap;

import dev.linger.agent.host.RoomGauge;
import dev.linger.agent.offheap.state.HookTable;
import dev.linger.agent.source.FrameTable;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The C library's side of {@link HookTable}. For one thread, once that library is loaded. */
@SuppressWarnings("EnumOrdinal") // The C code has the same constants in the same order.
final class LibraryHooks implements HookTable {
  private static final int FRAMES = 64;
  private static final int NUMBERS = 7;
  private static final Kind[] KINDS = Kind.values();

  private final FrameTable names = new FrameTable();
  private final long[] numbers = new long[NUMBERS];
  private final int[] frames = new int[FRAMES];

  private final StackTaker stacks;
  private final boolean isGlibcReadable;

  private LibraryHooks(StackTaker stacks, boolean isGlibcReadable) {
    this.isGlibcReadable = isGlibcReadable;
    this.stacks = stacks;
  }

  /** Empty if the JVM does not show what the hooks need to know about its threads. */
  static Optional<HookTable> open(RoomGauge room, boolean isGlibcReadable) {
    Optional<StackTaker> stacks = StackTaker.start(room);
    if (stacks.isPresent() && !start()) {
      stacks.get().stop();
      return Optional.empty();
    }
    return stacks.map(taker -> new LibraryHooks(taker, isGlibcReadable));
  }

  static native boolean mallocIsGlibcs();

  @Override
  public native long hookLibraries(boolean all);

  @Override
  public Optional<String> unhookedIn(Resource resource) {
    return Optional.of(text(unhooked(resource.ordinal()))).filter(name -> !name.isEmpty());
  }

  @Override
  public Rate rate(Resource resource) {
    long both = packedRate(resource.ordinal());
    return new Rate((int) (both >>> 32), (int) both);
  }

  @Override
  public void rate(Resource resource, Rate rate) {
    setRate(resource.ordinal(), rate.interval(), rate.credit());
  }

  @Override
  public native void serials(int[] serials);

  @Override
  public Optional<Entry> read(int slot, int serial) {
    byte[] thread = new byte[16];
    if (!copy(slot, serial, numbers, frames, thread)) {
      return Optional.empty();
    }
    return Optional.of(
        new Entry(
            KINDS[(int) numbers[0]],
            numbers[1],
            numbers[2],
            numbers[3],
            // On Linux, nanoTime is the clock that the hooks read.
            (System.nanoTime() - numbers[4]) / 1_000_000,
            numbers[5] != 0,
            text(thread),
            names.frames(frames, (int) numbers[6])));
  }

  @Override
  public native long caller(int slot, int serial);

  @Override
  public String releaser(int slot) {
    return text(releaserName(slot));
  }

  @Override
  public native void wantStackLike(int slot, int serial);

  @Override
  public native void drop(int slot, int serial);

  @Override
  public native void forget(long address, long size);

  @Override
  public String describe(long caller) {
    return text(nameOf(caller));
  }

  @Override
  public native long resident(long address, long size);

  @Override
  public native boolean isOpen(int descriptor);

  @Override
  public Set<Long> freedAmong(Map<Long, Long> sizesByAddress) {
    return isGlibcReadable ? GlibcBlocks.freedAmong(sizesByAddress) : Set.of();
  }

  @Override
  public void close() {
    unhook();
    stacks.stop();
  }

  private static String text(byte[] bytes) {
    int length = 0;
    while (length < bytes.length && bytes[length] != 0) {
      length++;
    }
    return new String(bytes, 0, length, StandardCharsets.UTF_8);
  }

  private static native boolean start();

  private static native void unhook();

  private static native byte[] unhooked(int resource);

  private static native byte[] releaserName(int slot);

  private static native long packedRate(int resource);

  private static native void setRate(int resource, int interval, int credit);

  private static native boolean copy(
      int slot, int serial, long[] numbers, int[] frames, byte[] thread);

  private static native byte[] nameOf(long caller);
}
