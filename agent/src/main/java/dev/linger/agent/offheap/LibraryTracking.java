package dev.linger.agent.offheap;

import dev.linger.Options;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.NativeLibrary;
import dev.linger.agent.host.Paced;
import dev.linger.agent.host.RoomGauge;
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

  /** Growth shows as steady only if the allocator is read in each quarter of a pool's floor. */
  private static final long URGENT_BYTES = 4 << 20;

  private final Options options;
  private final Gaps gaps;
  private volatile @Nullable NativeLibrary waiting;
  private final RoomGauge room;
  private final Paced allocatorPace = new Paced(System::nanoTime, ALLOCATOR_MILLIS);
  private @Nullable GlibcArenas arenas;
  private Allocator allocator = Allocator.UNKNOWN;
  private long unexplainedWhenRead;

  LibraryTracking(Options options, Gaps gaps, RoomGauge room) {
    this.room = room;
    this.options = options;
    this.gaps = gaps;
  }

  void use(NativeLibrary library) {
    waiting = library;
  }

  /** Starting runs code for the first time, which must not happen in a full heap. */
  void startIfPossible(NativeState state, NativeIntake intake) {
    NativeLibrary library = waiting;
    if (library == null || !HeapRoom.hasSome() || !room.hasRoom()) {
      return;
    }
    waiting = null;
    boolean wanted = options.malloc() != Options.Malloc.FALSE;
    boolean loaded = wanted ? library.load(options.libraryDir()) : library.isLoaded();
    if (loaded && LibraryHooks.mallocIsGlibcs()) {
      arenas = GlibcArenas.find().orElse(null);
    }
    if (!wanted) {
      gaps.chosen(UNTRACKED.concat("malloc=false"));
    } else if (!loaded) {
      gaps.add(UNTRACKED.concat(library.problem().orElse("")));
    } else {
      Optional<HookTable> table = LibraryHooks.open(room, arenas != null);
      if (table.isPresent()) {
        state.follow(table.get(), intake::takesStacks, gaps::unhookedIn);
      } else {
        gaps.add(UNTRACKED.concat("this JVM does not show the state of its threads"));
      }
    }
  }

  /** Why it has not started yet, if it has not. Any thread may ask. */
  Optional<String> delay() {
    return waiting == null
        ? Optional.empty()
        : Optional.of(UNTRACKED + "the heap has been too full to start");
  }

  /**
   * The latest reading, which takes time for each free block.
   *
   * @param unexplained the resident memory that Linger cannot attribute
   */
  Allocator allocator(long unexplained) {
    if (arenas != null
        && room.hasRoom()
        && allocatorPace.begin(unexplained - unexplainedWhenRead >= URGENT_BYTES)) {
      unexplainedWhenRead = unexplained;
      allocator = arenas.read();
      allocatorPace.done();
    }
    return allocator;
  }
}
