package dev.linger.agent.dump.warmup;

import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.RoomGauge;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Prepares for dumps, step by step and only while the heap has room. See {@link JdkClasses}. */
public final class WarmUp {
  private final BooleanSupplier hasRoom;
  private final List<Runnable> steps;
  private int next;
  private volatile boolean done;

  public WarmUp(List<Runnable> steps, RoomGauge room) {
    this(steps, () -> HeapRoom.hasSome() && room.hasRoom());
  }

  WarmUp(List<Runnable> steps, BooleanSupplier hasRoom) {
    this.steps = steps;
    this.hasRoom = hasRoom;
  }

  /** Runs steps while there is room, and tells whether all have run. One that throws runs again. */
  public boolean advance() {
    while (!done && hasRoom.getAsBoolean()) {
      steps.get(next).run();
      done = ++next == steps.size();
    }
    return done;
  }

  /** Whether work that nobody asked for may run now. Any thread may ask. */
  public boolean isSafe() {
    return done || hasRoom.getAsBoolean();
  }
}
