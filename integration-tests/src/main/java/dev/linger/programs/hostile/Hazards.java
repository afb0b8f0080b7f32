package dev.linger.programs.hostile;

import dev.linger.it.harness.Build;
import java.nio.file.Path;

/** The native code of the hostile programs. */
public final class Hazards {
  public static final Path LIBRARY = Build.TARGET.resolve("native/libhazards.so");

  static {
    System.load(LIBRARY.toString());
  }

  private Hazards() {}

  /** Loads a library with {@code RTLD_DEEPBIND}, or without, and gives its handle. */
  public static native long load(String path, boolean deepBind);

  /** Calls a function without arguments, in a library that {@link #load} gave. */
  static native void call(long handle, String function);

  /** Whether the initialiser of the slow library is running, under the dynamic linker's lock. */
  static native boolean isInitialising();

  /** Does nothing, but has to be linked at its first call. */
  static native void linkLate();

  static native void allocateInCriticalRegion(byte[] array);

  /** Allocates while a signal handler on the same thread opens and closes a file so often. */
  static native void allocateUnderSignals(int signals);

  /** Allocates on a stack of its own, which ends at a page that cannot be read. */
  static native void allocateOnFiber(int stackBytes);

  /** Forks a child that allocates, and gives its exit status, which is 7. */
  static native int allocateInChild();

  /** Keeps a hundred mappings, and then maps and unmaps so often. */
  static native void mapAndUnmap(int times);

  /** Leaves so many free blocks in the current thread's arena, none beside another. */
  public static native void fragment(int holes);

  static native void allocateAndFree(int bytes);

  /** What {@code mallinfo2} says is in use, and what it says is free. */
  public static native long[] mallinfo();

  /** Which of {@code free} and {@code close} lead elsewhere than to the real functions. */
  public static native String hookedFunctions();

  /** Takes a lock twice. */
  static native void deadlock();
}
