package dev.linger.agent.offheap;

import dev.linger.Options;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.NativeLibrary;
import dev.linger.agent.host.Paced;
import dev.linger.agent.offheap.NativeTracker.Allocator;
import dev.linger.agent.offheap.intake.NativeIntake;
import dev.linger.agent.offheap.state.HookTable;
import dev.linger.agent.offheap.state.NativeState;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts what the tracker needs the C library for, or says why not. It runs on the worker. */
final class LibraryTracking {
  private static final String UNTRACKED = "malloc and descriptors are not tracked: ";
  private static final long ALLOCATOR_MILLIS = 400;

  private final Options options;
  private final Gaps gaps;
  private volatile @Nullable NativeLibrary waiting;
  private @Nullable Paced allocatorPace;
  private Allocator allocator = Allocator.UNKNOWN;

  LibraryTracking(Options options, Gaps gaps) {
    this.options = options;
    this.gaps = gaps;
  }

  void use(NativeLibrary library) {
    waiting = library;
  }

  /** Starting runs code for the first time, which must not happen in a full heap. */
  void startIfPossible(NativeState state, NativeIntake intake) {
    NativeLibrary library = waiting;
    if (library == null || !HeapRoom.hasSome()) {
      return;
    }
    waiting = null;
    if (options.malloc() == Options.Malloc.FALSE) {
      gaps.chosen(UNTRACKED.concat("malloc=false"));
    } else if (!library.load(options.libraryDir())) {
      gaps.add(UNTRACKED.concat(library.problem().orElse("")));
    } else {
      Optional<HookTable> table = LibraryHooks.open();
      if (table.isPresent()) {
        state.follow(table.get(), intake::takesStacks, gaps::unhookedIn);
      } else {
        gaps.add(UNTRACKED.concat("this JVM does not show the state of its threads"));
      }
    }
    if (library.isLoaded()) {
      allocatorPace = new Paced(System::nanoTime, ALLOCATOR_MILLIS);
    }
  }

  /** Why it has not started yet, if it has not. Any thread may ask. */
  Optional<String> delay() {
    return waiting == null
        ? Optional.empty()
        : Optional.of(UNTRACKED + "the heap has been too full to start");
  }

  /** The allocator counts its free blocks one by one, and holds each arena's lock meanwhile. */
  Allocator allocator() {
    if (allocatorPace != null && allocatorPace.begin()) {
      long[] bytes = LibraryHooks.allocatorBytes();
      allocator = new Allocator(bytes[0], bytes[1]);
      allocatorPace.done();
    }
    return allocator;
  }
}
