package dev.linger;

import java.util.Objects;

/**
 * Queries the native tracker, and lets JNI and foreign-function code report its own memory. Reports
 * are ignored while the tracker is off. All methods are thread-safe.
 *
 * <p>Another thread can be given an address as soon as it is free. So report memory that you gain
 * <i>after</i> the native call, and memory that you give up <i>before</i> it:
 *
 * <pre>{@code
 * try (NativeMemory.Change change = NativeMemory.reallocating(address)) {
 *   long moved = realloc(address, size);
 *   if (moved != 0) change.reallocated(moved, size);
 * }
 * }</pre>
 */
public final class NativeMemory {
  private NativeMemory() {}

  /** The unit of a report's figures. */
  public enum Scale {
    KB,
    MB,
    GB
  }

  /** An operation that is under way and can fail. Closing it without confirming it aborts it. */
  public static final class Change implements AutoCloseable {
    private final Object reservation;

    private Change(String operation, long address, long size) {
      reservation = EngineLink.ask((Object) false, operation, address, size);
    }

    /** Confirms an uncommit or a release. */
    public void done() {
      reallocated(0, 0);
    }

    /** Confirms a reallocation. */
    public void reallocated(long address, long size) {
      EngineLink.ask(true, "native.confirm", reservation, address, size);
    }

    @Override
    public void close() {
      EngineLink.ask(true, "native.abort", reservation);
    }
  }

  /** Reports a new block. The label names it in reports. */
  public static void allocated(long address, long size, String label) {
    EngineLink.ask(true, "native.allocated", address, checked(size), Objects.requireNonNull(label));
  }

  /** Reports a block that is about to be freed. */
  public static void freeing(long address) {
    EngineLink.ask(true, "native.freeing", address);
  }

  /** Reports a block that is about to be reallocated. */
  public static Change reallocating(long address) {
    return new Change("native.reallocating", address, 0);
  }

  /** Reports reserved address space. {@link #label} can name it later. */
  public static void reserved(long address, long size) {
    EngineLink.ask(true, "native.reserved", address, checked(size));
  }

  /** Names the reserved region that holds this address. */
  public static void label(long address, String label) {
    EngineLink.ask(true, "native.label", address, Objects.requireNonNull(label));
  }

  /** Reports that a part of a reserved region has been committed. */
  public static void committed(long address, long size) {
    EngineLink.ask(true, "native.committed", address, checked(size));
  }

  /** Reports a part of a region that is about to be uncommitted. */
  public static Change uncommitting(long address, long size) {
    return new Change("native.uncommitting", address, checked(size));
  }

  /** Reports a region, or a part of one, that is about to be released. */
  public static Change releasing(long address, long size) {
    return new Change("native.releasing", address, checked(size));
  }

  /**
   * Totals by category, and how they add up to the process's resident size.
   *
   * @throws IllegalStateException if the tracker is off, with the reason; so do the other queries
   */
  public static String summary(Scale scale) {
    return query("summary", scale);
  }

  /** The summary, then regions and allocation sites. */
  public static String detail(Scale scale) {
    return query("detail", scale);
  }

  /** Remembers the present state, for the two diffs. */
  public static String baseline() {
    return query("baseline", Scale.KB);
  }

  /** The summary, with changes since the baseline. */
  public static String summaryDiff(Scale scale) {
    return query("summary.diff", scale);
  }

  /** The summary and the sites that changed since the baseline. */
  public static String detailDiff(Scale scale) {
    return query("detail.diff", scale);
  }

  /** The tracker's own cost. */
  public static String statistics(Scale scale) {
    return query("statistics", scale);
  }

  /** Turns the tracker off and frees its memory. */
  public static String shutdown() {
    return query("shutdown", Scale.KB);
  }

  /** Lowers the tracking level. It cannot be raised, since earlier blocks would be missing. */
  public static void lowerLevel(Options.NativeLevel level) {
    EngineLink.ask(true, "native.level", level.name());
  }

  private static String query(String query, Scale scale) {
    String answer = EngineLink.ask("", "native.query", query, scale.name());
    if (answer.isEmpty()) {
      throw new IllegalStateException("Linger is stopped");
    }
    return answer;
  }

  private static long checked(long size) {
    if (size < 0) {
      throw new IllegalArgumentException("negative size: " + size);
    }
    return size;
  }
}
