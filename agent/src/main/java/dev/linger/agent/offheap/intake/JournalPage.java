package dev.linger.agent.offheap.intake;

import org.jspecify.annotations.Nullable;

/** A run of one thread's records. */
final class JournalPage {
  static final int RECORDS = 256;

  final long[] sequences = new long[RECORDS];
  final RecordKind[] ops = new RecordKind[RECORDS];
  final long[] addresses = new long[RECORDS];
  final long[] sizes = new long[RECORDS];
  final @Nullable Object[] details = new Object[RECORDS];
  int size;
  @Nullable JournalPage previous;
}
