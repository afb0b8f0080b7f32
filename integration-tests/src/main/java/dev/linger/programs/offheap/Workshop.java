package dev.linger.programs.offheap;

import dev.linger.it.harness.Build;
import java.nio.file.Path;

/** The test programs' own C++ library. To churn is to take and release memory in every way. */
public final class Workshop {
  public static final Path LIBRARY = Build.TARGET.resolve("native/libworkshop.so");
  public static final Path PLUGIN = LIBRARY.resolveSibling("libplugin.so");

  static {
    System.load(LIBRARY.toString());
  }

  /** A way to take memory. */
  @SuppressWarnings("EnumOrdinal") // The library has the same constants in the same order.
  public enum Way {
    MALLOC,
    CALLOC,
    REALLOC,
    POSIX_MEMALIGN,
    ALIGNED_ALLOC,
    NEW,
    ALIGNED_NEW,
    MMAP;

    /** A block that has been written to. */
    public long allocate(long size) {
      return Workshop.allocate(ordinal(), size);
    }

    public void release(long block, long size) {
      Workshop.release(ordinal(), block, size);
    }
  }

  private Workshop() {}

  private static native long allocate(int way, long size);

  private static native void release(int way, long block, long size);

  public static native long resize(long block, long size);

  /** Starts threads that take 40,000 bytes for each job. */
  public static native long newIndexer(boolean leaks);

  public static native void submit(long indexer);

  /** Each thread keeps that many blocks, and frees as many of half the size. */
  public static native void keepOnThreads(int threads, int blocks, long size);

  public static native void churnInCriticalRegion(byte[] array);

  /** Churns while an {@link ArithmeticException} is pending. */
  public static native void churnAndThrow();

  /** Gives the forked child's exit status, which is 7. */
  public static native int churnInChild();

  public static native void churnAtThreadExit();

  /** Whether both {@code operator new} and {@code malloc} report failure as they should. */
  public static native boolean failsToAllocate(long size);

  /** Opens descriptors, and closes them with bare system calls. */
  public static native void openAndCloseUnseen(int count);

  /** Frees a block through a pointer from {@code dlsym}, as a foreign-function downcall does. */
  public static native void freeUnseen(long block);

  public static native long load(String path);

  public static native void callPlugin(long handle, long kept);

  public static native void unload(long handle);
}
