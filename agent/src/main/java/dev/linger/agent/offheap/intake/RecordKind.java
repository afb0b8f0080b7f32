package dev.linger.agent.offheap.intake;

/** What a record says happened. */
public enum RecordKind {
  ALLOCATE,
  ALLOCATE_POOL,
  ALLOCATE_ZLIB,
  ALLOCATE_EXTERNAL,
  DESCRIBE_BUFFER,
  DESCRIBE_ARENA,
  FREE,
  /** The old block of a reallocation. The new one takes over its category. */
  FREE_MOVED,
  ALLOCATE_MOVED,
  TAKE_BUFFER,
  RETURN_BUFFER,
  MAP,
  DESCRIBE_MAPPING,
  START_THREAD,
  EXIT_THREAD,
  RESERVE,
  LABEL,
  COMMIT,
  UNCOMMIT,
  RELEASE
}
