package dev.linger.events;

/** Where memory lives, and through which interface it was asked for. */
public enum Category {
  HEAP("Java heap"),
  /** A class loader's metaspace. */
  CLASS_LOADER("Class loaders"),
  DIRECT_BUFFER("Direct buffers"),
  UNSAFE("Unsafe"),
  ARENA("Arenas"),
  ZLIB("zlib"),
  /** Buffers taken from a Netty pool. They lie inside {@link #NETTY_POOL}. */
  NETTY_BUFFER("Netty buffers"),
  NETTY_POOL("Netty pools"),
  MAPPED_FILE("Mapped files"),
  THREAD_STACK("Thread stacks"),
  /** Reported by the application through the API. */
  EXTERNAL("External"),
  /** Blocks that a native library took from the C library. */
  MALLOC("malloc"),
  /** Open files and sockets. */
  DESCRIPTOR("Descriptors"),
  /** Classes that pile up in a loader that stays alive. */
  CLASSES("Classes"),
  /** A category of a later release. */
  @Fallback
  OTHER("Other");

  private final String label;

  Category(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  public boolean isNative() {
    return this != HEAP && this != CLASS_LOADER && this != CLASSES;
  }

  /** Whether one item's size is modelled rather than measured. */
  public boolean isEstimated() {
    return this == CLASS_LOADER
        || this == ZLIB
        || this == THREAD_STACK
        || this == DESCRIPTOR
        || this == CLASSES;
  }

  /** Whether only samples of it are seen, so that even its totals are estimates. */
  public boolean isSampled() {
    return this == MALLOC || this == DESCRIPTOR;
  }

  /** Whether this is address space, of which only a part may be resident. */
  public boolean isVirtual() {
    return this == MAPPED_FILE || this == THREAD_STACK;
  }
}
