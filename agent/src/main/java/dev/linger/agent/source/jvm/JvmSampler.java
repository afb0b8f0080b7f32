package dev.linger.agent.source.jvm;

import org.jspecify.annotations.Nullable;

/** The functions of {@code allocations.c}. One thread at a time may call them. */
final class JvmSampler {
  static final int DEEPEST_STACK = 1024;

  /** JVMTI's error for a capability that another agent holds. */
  static final int NOT_AVAILABLE = 98;

  // The indexes of a sample's references.
  static final int OBJECT = 0;
  static final int THREAD = 1;
  static final int REFERENCES = 2;

  // The indexes of its figures. It stands for ONE_IN events, and COST is nanoseconds of CPU, or -1
  // if that includes naming new frames. Unless HASH is 0, OBJECT is only the class of the object.
  static final int SIZE = 0;
  static final int INTERVAL = 1;
  static final int ONE_IN = 2;
  static final int NANO_TIME = 3;
  static final int COST = 4;
  static final int PAUSES_SINCE = 5;
  static final int HASH = 6;
  static final int LENGTH = 7;
  static final int FIGURES = 8;

  private JvmSampler() {}

  /** Takes the JVM's one sampler. Gives 0, or JVMTI's error. */
  static native int acquire();

  /** Gives the sampler back, and drops the samples that wait. */
  static native void release();

  static native void enable(boolean on);

  /** Sets the JVM's interval, and keeps one in so many samples of objects below their product. */
  static native void setInterval(int bytes, int oneIn);

  /** Takes no more samples of a thread. */
  static native void ignore(Thread thread);

  /** Keeps one in so many samples of objects of at least this size. */
  static native void thinLarge(long size, long oneIn);

  /** Keeps ever fewer samples while more than so many wait. Their memory has a bound of its own. */
  static native void thinBursts(int samples);

  /**
   * Knows any object but a byte array up to this size by its hash, unless it is the largest long.
   */
  static native void referOnlyToByteArrays(long largest);

  /** The bytes of the large objects that the JVM has reported since the last call. */
  static native long takeLargeBytes();

  /** Sets aside the samples that wait, for {@link #next}. False if earlier ones are still left. */
  static native boolean takeWaiting();

  /**
   * Reads and removes a sample that was set aside. Its object is null if it has been collected.
   *
   * @return the number of its frames, or -1 if there is no more
   */
  static native int next(@Nullable Object[] references, long[] figures, int[] frames);

  static native long threadCpuNanos();

  static native long processCpuNanos();
}
