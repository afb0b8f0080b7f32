package dev.linger.agent.offheap;

import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.host.RoomGauge;
import java.lang.ref.WeakReference;
import java.util.Optional;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * The thread that takes Java stacks for the hooks in native libraries, which may not enter the JVM
 * themselves. See {@code stack_request.h}.
 */
final class StackTaker {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** Holds the address of the JVM's own object for a thread, which is all that a hook knows. */
  private static final long ADDRESS = UNSAFE.objectFieldOffset(Thread.class, "eetop");

  private static final int REMEMBERED = 509;

  private final RoomGauge room;
  private final Thread thread = new ProfilerThread("Linger Stacks", this::serve);
  private final @Nullable WeakReference<?>[] known = new WeakReference<?>[REMEMBERED];

  private final Optional<Carriers> carriers = Carriers.ofThisJdk();

  private StackTaker(RoomGauge room) {
    this.room = room;
  }

  /** Empty if the JVM does not show what the hooks need to know about its threads. */
  static Optional<StackTaker> start(RoomGauge room) {
    if (!open(addressOf(Thread.currentThread()))) {
      return Optional.empty();
    }
    StackTaker taker = new StackTaker(room);
    // The first answer must not have to load classes while a hook waits for it.
    Thread self = taker.find(addressOf(Thread.currentThread()));
    if (self != null && taker.carriers.isPresent()) {
      var unused = taker.carriers.get().runningOn(self);
    }
    taker.thread.start();
    return Optional.of(taker);
  }

  /** Waits for the thread's end, since only one may answer at a time. */
  void stop() {
    endRequests();
    while (thread.isAlive()) {
      RoomGauge.pause();
    }
  }

  private void serve() {
    for (long address; (address = awaitRequest()) != 0; ) {
      Thread asking = null;
      try {
        asking = find(address);
        if (asking != null && carriers.isPresent()) {
          asking = carriers.get().runningOn(asking);
        }
      } catch (OutOfMemoryError e) {
        room.ranOut();
      }
      answer(asking);
    }
  }

  private static long addressOf(Thread thread) {
    return UNSAFE.getLongVolatile(thread, ADDRESS);
  }

  private @Nullable Thread find(long address) {
    int slot = (int) Long.remainderUnsigned(address, REMEMBERED);
    WeakReference<?> remembered = known[slot];
    if (remembered != null
        && remembered.get() instanceof Thread same
        && addressOf(same) == address) {
      return same;
    }
    if (room.hasRoom()) {
      for (Thread live : ProfilerThread.liveThreads()) {
        if (addressOf(live) == address) {
          known[slot] = new WeakReference<>(live);
          return live;
        }
      }
    }
    return null;
  }

  private static native boolean open(long javaThread);

  private static native void endRequests();

  /** The address of a thread that waits in a hook, or 0 once the requests have ended. */
  private static native long awaitRequest();

  /** Takes the stack for the latest request, if there is a thread, and lets the hook go on. */
  private static native void answer(@Nullable Thread thread);
}
