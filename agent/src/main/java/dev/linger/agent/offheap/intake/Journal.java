package dev.linger.agent.offheap.intake;

import dev.linger.agent.sampling.Recorder;
import dev.linger.agent.sampling.Recorders;
import dev.linger.hook.Hook;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Orders native operations across threads, without locks.
 *
 * <p>A freed address can be given to another thread at once, so a release takes its sequence number
 * before it happens and an allocation after. A release that can fail reserves its number, and is
 * then committed or aborted. A batch closes below the oldest reservation that is pending.
 */
public final class Journal {
  public static final int BYTES_PER_PAGE = JournalPage.RECORDS * 32;

  private static final int RESERVATIONS = 256;
  private static final int SPARE_PAGES = 64;
  private static final long FREE = Long.MAX_VALUE;
  private static final Duration SAFEPOINT_TIMEOUT = Duration.ofMillis(20);

  private final AtomicLong sequence = new AtomicLong();
  private final AtomicLongArray pending = new AtomicLongArray(RESERVATIONS);
  private final Recorders<Book> recorders = new Recorders<>(Book::new);
  private final AtomicReferenceArray<@Nullable JournalPage> sparePages =
      new AtomicReferenceArray<>(SPARE_PAGES);
  private final AtomicInteger pagesInUse = new AtomicInteger();
  private final Backlog backlog;
  private List<JournalPage> open = new ArrayList<>();
  private long horizon;

  /** Hears how many pages are waiting each time that a thread needs another. */
  public interface Backlog {
    void grew(int pages);
  }

  /** Pages that hold every record below {@code horizon} that no earlier batch had. */
  public record Batch(List<JournalPage> pages, long horizon, long loadedClasses) {}

  /** The place in the order of an operation that may yet fail. */
  static final class Reservation {
    final RecordKind op;
    final long address;
    final long size;
    long sequence;
    int slot = -1;

    Reservation(RecordKind op, long address, long size) {
      this.op = op;
      this.address = address;
      this.size = size;
    }
  }

  private static final class Book extends Recorder {
    @Nullable JournalPage page;
  }

  public Journal(Backlog backlog) {
    this.backlog = backlog;
    for (int i = 0; i < RESERVATIONS; i++) {
      pending.set(i, FREE);
    }
  }

  public long sequence() {
    return sequence.get();
  }

  public int pagesInUse() {
    return pagesInUse.get();
  }

  void append(RecordKind op, long address, long size, @Nullable Object detail) {
    write(-1, op, address, size, detail);
  }

  Reservation reserve(RecordKind op, long address, long size) {
    Reservation reservation = new Reservation(op, address, size);
    int home = (int) Hook.idOf(Thread.currentThread());
    for (int i = 0; i < RESERVATIONS; i++) {
      int slot = (home + i) & (RESERVATIONS - 1);
      // A lower bound is published first, so no sync point can slip past the number.
      if (pending.compareAndSet(slot, FREE, sequence.get())) {
        reservation.slot = slot;
        reservation.sequence = sequence.getAndIncrement();
        return reservation;
      }
    }
    throw new IllegalStateException("more than " + RESERVATIONS + " operations are pending");
  }

  /** Writes a reserved record. False if the reservation had already ended. */
  boolean commit(Reservation reservation, @Nullable Object detail) {
    if (reservation.slot < 0) {
      return false;
    }
    write(reservation.sequence, reservation.op, reservation.address, reservation.size, detail);
    abort(reservation);
    return true;
  }

  /** Ends a reservation. Unless it was committed, its number stays a gap. */
  void abort(Reservation reservation) {
    if (reservation.slot >= 0) {
      pending.set(reservation.slot, FREE);
      reservation.slot = -1;
    }
  }

  private void write(
      long reserved, RecordKind op, long address, long size, @Nullable Object detail) {
    Book book = recorders.enter();
    while (book == null) {
      LockSupport.parkNanos(1_000);
      book = recorders.enter();
    }
    int pages = 0;
    try {
      JournalPage page = book.page;
      if (page == null || page.size == JournalPage.RECORDS) {
        JournalPage fresh = newPage();
        pages = pagesInUse.incrementAndGet();
        fresh.previous = page;
        book.page = page = fresh;
      }
      int index = page.size;
      page.sequences[index] = reserved >= 0 ? reserved : sequence.getAndIncrement();
      page.ops[index] = op;
      page.addresses[index] = address;
      page.sizes[index] = size;
      page.details[index] = detail;
      page.size = index + 1;
    } finally {
      book.state = Recorder.IDLE;
    }
    if (pages > 0) {
      backlog.grew(pages);
    }
  }

  private JournalPage newPage() {
    for (int i = 0; i < SPARE_PAGES; i++) {
      JournalPage page = sparePages.get(i) == null ? null : sparePages.getAndSet(i, null);
      if (page != null) {
        return page;
      }
    }
    return new JournalPage();
  }

  /** Takes back a page whose records have all been merged. */
  void recycle(JournalPage page) {
    pagesInUse.decrementAndGet();
    Arrays.fill(page.details, 0, page.size, null);
    page.size = 0;
    page.previous = null;
    int slot = 0;
    while (slot < SPARE_PAGES && !sparePages.compareAndSet(slot, null, page)) {
      slot++;
    }
  }

  /** The sync point. Null if there is nothing to close, or a thread has stalled while recording. */
  public @Nullable Batch close(long loadedClasses) {
    long limit = sequence.get();
    for (int i = 0; i < RESERVATIONS; i++) {
      limit = Math.min(limit, pending.get(i));
    }
    boolean whole =
        recorders.retire(
            SAFEPOINT_TIMEOUT,
            book -> {
              for (JournalPage page = book.page; page != null; page = page.previous) {
                open.add(page);
              }
              book.page = null;
            });
    if (!whole || limit <= horizon) {
      return null;
    }
    horizon = limit;
    Batch batch = new Batch(open, limit, loadedClasses);
    open = new ArrayList<>();
    return batch;
  }

  /** Frees every page. Like {@link #close}, it is for the VM thread. */
  public void discard() {
    recorders.retire(Duration.ZERO, book -> book.page = null);
    open.clear();
    for (int i = 0; i < SPARE_PAGES; i++) {
      sparePages.set(i, null);
    }
  }
}
