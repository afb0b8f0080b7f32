package dev.linger.agent.sampling;

import dev.linger.agent.host.SplitMix;
import dev.linger.agent.source.CapturedStack;
import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.hook.Hook;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What every kind of sample has in common: who allocated it, where and how much. A subclass for
 * each kind adds the rest. After the allocating thread hands a sample over, one thread owns it, and
 * the root search reads only its {@link #object}.
 */
public class Tracked extends QueueEntry {
  private final String thread;
  private final long threadId;
  private String type;
  private Category category;
  private long size;

  /** May hold the classes of its frames strongly, so it is decoded soon. */
  private @Nullable CapturedStack stack;

  private @Nullable Site site;
  private @Nullable WatchedObject object;
  final LifeEvidence evidence;

  /** The parts of a {@link Sample} that only some kinds have. */
  protected record Particulars(
      double residentShare,
      long heapUsed,
      long collections,
      int length,
      boolean partial,
      double bias) {
    /** Those of memory outside the heap. A length of -1 means none. */
    public static Particulars offHeap(double residentShare, int length) {
      return new Particulars(residentShare, Emission.UNKNOWN, 0, length, /* partial= */ false, 0);
    }
  }

  /** Makes a sample of what the current thread has allocated. */
  public Tracked(
      Category category,
      String type,
      long size,
      double weight,
      long bornAt,
      @Nullable CapturedStack stack) {
    this(
        category,
        type,
        size,
        weight,
        bornAt,
        stack,
        Thread.currentThread().getName(),
        Hook.idOf(Thread.currentThread()));
  }

  public Tracked(
      Category category,
      String type,
      long size,
      double weight,
      long bornAt,
      @Nullable CapturedStack stack,
      @Nullable String thread,
      long threadId) {
    super(weight, bornAt);
    this.thread = thread == null ? "" : thread;
    this.threadId = threadId;
    this.category = category;
    this.type = type;
    this.size = size;
    this.stack = stack;
    evidence = new LifeEvidence(bornAt);
  }

  /** Sets the object that is sampled, or that owns the sampled native memory. */
  public final void follow(WeakReference<Object> reference, int identityHash) {
    object = new WatchedObject(reference, identityHash);
  }

  final void follow(WatchedObject watched) {
    object = watched;
  }

  /** Null for native memory that no object owns. */
  public final @Nullable WatchedObject object() {
    return object;
  }

  public final boolean follows(WatchedObject other) {
    return object != null && object.isSameAs(other);
  }

  public final Category category() {
    return category;
  }

  final long size() {
    return size;
  }

  /** Corrects its size, and with it the weight. */
  public final void resize(long bytes) {
    reweigh((double) bytes / (double) size);
    size = bytes;
  }

  public final void relabel(Category category, String type) {
    this.category = category;
    this.type = type;
    if (site != null) {
      site = new Site(category, type, site.stack());
    }
  }

  /** Takes the site of another decoded sample. */
  public final void moveToSiteOf(Tracked other) {
    site = other.site();
  }

  public final boolean isDecoded() {
    return site != null;
  }

  /** Decodes its stack if need be. False if the profiler itself made the object. */
  public final boolean decode(Sites sites) {
    if (site == null) {
      site = sites.decode(category, type, stack);
      stack = null;
    }
    return !Sites.isOwn(site);
  }

  public final Site site() {
    return Objects.requireNonNull(site, "not decoded");
  }

  public final boolean isCollected() {
    return object != null && object.isCollected();
  }

  /** Whether a collection would show that it has died. Otherwise only a search does. */
  public final boolean isSeenByCollections() {
    return object == null || object.hasReference();
  }

  final boolean wasUnreachable() {
    return object != null && object.wasUnreachable();
  }

  /** Takes note of what an inspection says about it. */
  public final void judge(Reachability inspection) {
    evidence.inspected(
        inspection,
        inspection.reached().get(this),
        /* covered= */ inspection.complete() || inspection.missed().contains(this),
        /* survivedNow= */ bornAt < inspection.collectedAt()
            && isSeenByCollections()
            && !wasUnreachable());
  }

  /**
   * Whether a local or a JNI reference may hold it, given that fields do not lead to it.
   *
   * @param collections how many there have been, or -1 if there has been none of late to tell new
   *     garbage from new survivors
   */
  public boolean mayHaveHiddenRoot(long collections) {
    return !category.isNative()
        && !wasUnreachable()
        && !evidence.isHiddenRootRuledOut()
        && collections != 0;
  }

  /** Whether a search or a collection of the whole heap has shown it alive. */
  public final boolean isProven() {
    return evidence.isProven();
  }

  /** Whether the last search that should have reached it did not. */
  public final boolean isMissed() {
    return evidence.isMissed();
  }

  /** The path that holds it, as far as searches have shown. */
  public final @Nullable RootPath path() {
    return evidence.path();
  }

  /** A time at which it may have died, spread evenly over those possible, and always the same. */
  public final long deathTime(long noticedAt) {
    return evidence.deathTime(
        noticedAt, SplitMix.uniform((object == null ? 0 : object.hash()) + bornAt));
  }

  /**
   * What collections and searches have shown about a sample that lives and dies with its object.
   */
  public final Sample.Liveness liveness() {
    if (isMissed() || isCollected()) {
      return Sample.Liveness.UNREACHED;
    }
    return isProven() ? Sample.Liveness.PROVEN : Sample.Liveness.UNPROVEN;
  }

  protected final Sample toSample(Sample.Liveness liveness, long now, Particulars particulars) {
    boolean gone = liveness == Sample.Liveness.UNREACHED || liveness == Sample.Liveness.DEAD;
    return new Sample(
        site(),
        size,
        Math.round(weight),
        particulars.residentShare(),
        bornAt,
        gone ? deathTime(now) : Emission.UNKNOWN,
        thread,
        threadId,
        particulars.heapUsed(),
        particulars.collections(),
        particulars.length(),
        particulars.partial(),
        liveness,
        reportedPath(),
        evidence.otherPath(),
        particulars.bias());
  }

  private @Nullable RootPath reportedPath() {
    RootPath path = evidence.path();
    if (!evidence.hasUnseenRoot() || category.isNative() || (path != null && path.soft())) {
      return path;
    }
    return new RootPath(
        RootPath.Kind.UNSEEN,
        "a local variable or JNI handle; allocated by thread \"" + thread + "\"",
        false,
        List.of());
  }
}
