package dev.linger.agent.offheap.intake;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replays batches in sequence order. Records at or past a horizon wait for the next one. */
public final class Merger {
  private static final int WINDOW = 1 << 14;

  private final Journal journal;
  private final int[] order = new int[WINDOW];
  private final List<JournalPage> pages = new ArrayList<>();
  private long merged;

  /** Receives records in the order in which they happened. */
  public interface Target {
    void apply(RecordKind op, long address, long size, @Nullable Object detail);
  }

  public Merger(Journal journal) {
    this.journal = journal;
  }

  /** Every record below this has been replayed. */
  public long merged() {
    return merged;
  }

  public void merge(Journal.Batch batch, Target target) {
    pages.addAll(batch.pages());
    long[] first = new long[pages.size()];
    long[] last = new long[pages.size()];
    for (int p = 0; p < pages.size(); p++) {
      JournalPage page = pages.get(p);
      first[p] = Long.MAX_VALUE;
      for (int i = 0; i < page.size; i++) {
        first[p] = Math.min(first[p], page.sequences[i]);
        last[p] = Math.max(last[p], page.sequences[i]);
      }
    }
    // Sequence numbers are dense, so placing each record by its number sorts a window in one pass.
    while (merged < batch.horizon()) {
      int length = (int) Math.min(WINDOW, batch.horizon() - merged);
      Arrays.fill(order, 0, length, -1);
      for (int p = 0; p < pages.size(); p++) {
        if (first[p] < merged + length && last[p] >= merged) {
          place(p, length);
        }
      }
      for (int i = 0; i < length; i++) {
        if (order[i] >= 0) {
          JournalPage page = pages.get(order[i] / JournalPage.RECORDS);
          int index = order[i] % JournalPage.RECORDS;
          target.apply(
              page.ops[index], page.addresses[index], page.sizes[index], page.details[index]);
        }
      }
      merged += length;
    }
    List<JournalPage> waiting = new ArrayList<>();
    for (int p = 0; p < pages.size(); p++) {
      if (last[p] < merged) {
        journal.recycle(pages.get(p));
      } else {
        waiting.add(pages.get(p));
      }
    }
    pages.clear();
    pages.addAll(waiting);
  }

  private void place(int p, int length) {
    JournalPage page = pages.get(p);
    for (int i = 0; i < page.size; i++) {
      long position = page.sequences[i] - merged;
      if (position >= 0 && position < length) {
        order[(int) position] = p * JournalPage.RECORDS + i;
      }
    }
  }
}
