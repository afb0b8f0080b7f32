package dev.linger.events.heap;

/** An array of longs off the heap, which can grow and checks every index. */
public abstract class Longs {
  /** Makes room for at least this many. New elements are zero. */
  public abstract void ensure(long length);

  public abstract long get(long index);

  public abstract void set(long index, long value);

  /** Returns the sum. */
  public abstract long add(long index, long amount);

  /** Says that it is of no more use. */
  public abstract void free();
}
