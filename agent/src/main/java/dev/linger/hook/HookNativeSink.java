package dev.linger.hook;

import org.jspecify.annotations.Nullable;

/** The native tracker, as its hooks see it. */
public abstract class HookNativeSink {
  public static final int UNSAFE = 0;
  public static final int DIRECT_BUFFER = 1;
  public static final int ARENA = 2;
  public static final int DEFLATER = 3;
  public static final int INFLATER = 4;

  /** Set if a hook could not record. A field, because there may be no stack left for a call. */
  protected volatile @Nullable Throwable lost;

  public abstract void allocated(long address, long size);

  /** Says what a block that was just allocated is for. */
  public abstract void described(long address, @Nullable Object owner, int kind);

  public abstract void freeing(long address);

  public abstract @Nullable Object reallocating(long address);

  /** Ends a reallocation. An address of zero means that it failed. */
  public abstract void reallocated(@Nullable Object reservation, long address, long size);

  public abstract void zlibOpened(long address, @Nullable Object owner, int kind);

  public abstract void mapped(long address, long size);

  public abstract void mappedInto(Object buffer);

  public abstract void unmapping(long address, long size);

  public abstract void threadStarting(Thread thread);

  public abstract void threadExiting(Thread thread);

  /** This thread's next block is a chunk of a Netty pool. */
  public abstract void poolGrowing();

  public abstract void bufferTaken(Object buffer, Object chunk, int offset, int size);

  public abstract void bufferReturning(Object buffer, Object chunk, int offset);
}
