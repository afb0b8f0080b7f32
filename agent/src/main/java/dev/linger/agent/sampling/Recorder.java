package dev.linger.agent.sampling;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** A buffer that one application thread at a time writes to. */
public abstract class Recorder {
  public static final int IDLE = 0;
  static final int ENTERED = 1;
  static final int RETIRED = 2;

  static final AtomicIntegerFieldUpdater<Recorder> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Recorder.class, "state");

  /** A thread leaves by setting this to {@link #IDLE}. A call could overflow its stack. */
  public volatile int state = RETIRED;
}
