package dev.linger.agent.chains.memory;

import dev.linger.agent.host.RoomGauge;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells a search when to stand still, and holds its state meanwhile so that the JVM can free it.
 *
 * <p>Most collectors free what is held softly before they stop the application for long. Serial and
 * Parallel stop it whenever their old generation is full, so there the state hangs from an old
 * object that is held weakly. A young collection takes any old object for alive, and a full one
 * frees it.
 */
public final class SearchRoom {
  /**
   * An old generation fills in leaps, and Parallel collects it as soon as the next might not fit.
   */
  private static final double OLD_SHARE = 1.0 / 3;

  private final RoomGauge heap;
  private final Optional<RoomGauge> oldGeneration;
  private @Nullable Cell cell;

  /** The collection that frees the cell makes this one old. */
  private Cell spare = new Cell();

  private Reference<Cell> loosely;

  private static final class Cell {
    @Nullable Object state;
  }

  /** Takes the gauge of the old generation, if that has a fixed share of the heap. */
  public SearchRoom(RoomGauge heap, Optional<RoomGauge> oldGeneration) {
    this.heap = heap;
    this.oldGeneration = oldGeneration;
    Cell first = new Cell();
    cell = first;
    loosely = referTo(first);
  }

  public boolean isRunningOut() {
    return heap.isRunningOut()
        || (oldGeneration.isPresent() && oldGeneration.get().hasLost(OLD_SHARE));
  }

  /** Holds a search's state, or none, in place of any earlier one. */
  public void hold(@Nullable Object state) {
    if (cell == null) {
      Cell next = spare;
      spare = new Cell();
      loosely = referTo(next);
      cell = next;
    }
    cell.state = state;
  }

  /** From now on the JVM may free the state. */
  public void loosen() {
    cell = null;
  }

  /**
   * Holds the state strongly again, and gives it unless it has been freed. This also renews a soft
   * reference, so that a collection with room to spare leaves it.
   */
  public @Nullable Object tighten() {
    cell = loosely.get();
    return cell == null ? null : cell.state;
  }

  public boolean isFreed() {
    return loosely.refersTo(null);
  }

  /** Frees the state now. An old cell would keep it through young collections. */
  public void free() {
    Cell held = loosely.get();
    if (held != null) {
      held.state = null;
    }
  }

  private Reference<Cell> referTo(Cell next) {
    return oldGeneration.isPresent() ? new WeakReference<>(next) : new SoftReference<>(next);
  }
}
