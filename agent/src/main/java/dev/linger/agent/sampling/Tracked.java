package dev.linger.agent.sampling;

import dev.linger.agent.source.CapturedStack;
import dev.linger.agent.source.Survivor;
import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.hook.Hook;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * A sample while the profiler follows it. After its thread hands it over, one thread owns it. The
 * root search reads only what refers to its object, and its {@link #hash}.
 */
public final class Tracked implements Survivor {
  private static final long NEVER = -1;
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long REFERENT = UNSAFE.objectFieldOffset(Reference.class, "referent");

  final String thread;
  final long threadId;
  final long bornAt;
  private String type;
  private Category category;
  private @Nullable WeakReference<Object> referent;

  /** Outlasts the weak reference while the object waits for a finalizer, its own or another's. */
  private @Nullable PhantomReference<Object> remains;

  private int hash;

  long size;
  double weight;
  int length = -1;
  int origin = -1;
  double bias;
  long heapUsed = Emission.UNKNOWN;
  long collectionsAtBirth;
  boolean evicted;

  /** Cleared by the first collection that looks at the sample. */
  @Nullable WeakReference<Object> sentinel;

  /** May hold the classes of its frames strongly, so it is decoded soon. */
  private @Nullable CapturedStack trace;

  private @Nullable Site site;

  /** When it was last known to be alive. */
  long aliveAt;

  /** When a search first missed it, if none has reached it since. */
  private long missedAt = NEVER;

  /** Whether it has been shown alive by more than a young collection. */
  private boolean proven;

  /** Whether it is alive although searches miss it. */
  private boolean unseenRoot;

  /** Whether a complete search with the JVM's roots has found nothing that holds it strongly. */
  private boolean hasNoHiddenRoot;

  @Nullable RootPath path;
  private @Nullable RootPath otherPath;

  /** Makes a sample of what the current thread has allocated. */
  public Tracked(
      Category category,
      String type,
      long size,
      double weight,
      long bornAt,
      @Nullable CapturedStack trace) {
    this(category, type, size, weight, bornAt, trace, Thread.currentThread());
  }

  public Tracked(
      Category category,
      String type,
      long size,
      double weight,
      long bornAt,
      @Nullable CapturedStack trace,
      Thread allocator) {
    this(category, type, size, weight, bornAt, trace, allocator.getName(), Hook.idOf(allocator));
  }

  public Tracked(
      Category category,
      String type,
      long size,
      double weight,
      long bornAt,
      @Nullable CapturedStack trace,
      @Nullable String name,
      long threadId) {
    this.thread = name == null ? "" : name;
    this.threadId = threadId;
    this.category = category;
    this.type = type;
    this.size = size;
    this.weight = weight;
    this.bornAt = bornAt;
    this.aliveAt = bornAt;
    this.trace = trace;
  }

  /** Sets the object that is sampled, or that owns the sampled native memory. */
  public void follow(WeakReference<Object> reference, int identityHash) {
    referent = reference;
    remains = new PhantomReference<>(reference.get(), null);
    hash = identityHash;
  }

  public @Nullable WeakReference<Object> referent() {
    return referent;
  }

  public boolean refersTo(Object object) {
    return remains != null && remains.refersTo(object);
  }

  /** The class of its object. At worst, asking keeps that alive through a concurrent marking. */
  public @Nullable Class<?> referentType() {
    Object object = remains == null ? null : UNSAFE.getReference(remains, REFERENT);
    return object == null ? null : object.getClass();
  }

  public int hash() {
    return hash;
  }

  public Category category() {
    return category;
  }

  @Override
  public int origin() {
    return origin;
  }

  @Override
  public double weight() {
    return weight;
  }

  @Override
  public long bornAt() {
    return bornAt;
  }

  public boolean isEvicted() {
    return evicted;
  }

  /** Corrects its size, and with it the weight. */
  public void resize(long bytes) {
    weight *= (double) bytes / (double) size;
    size = bytes;
  }

  public void relabel(Category category, String type) {
    this.category = category;
    this.type = type;
    if (site != null) {
      site = new Site(category, type, site.stack());
    }
  }

  /** {@code get} would keep the object alive through a concurrent marking. */
  public boolean isCollected() {
    return remains != null && remains.refersTo(null);
  }

  /** Whether a collection has found it unreachable, and has kept it at most for a finalizer. */
  private boolean wasUnreachable() {
    return referent != null && referent.refersTo(null);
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
        && !hasNoHiddenRoot
        && (collections < 0 || collectionsAtBirth < collections);
  }

  public boolean isDecoded() {
    return site != null;
  }

  /** Decodes its stack if need be. False if the profiler itself made the object. */
  public boolean decode(Sites sites) {
    if (site == null) {
      site = sites.decode(category, type, trace);
      trace = null;
    }
    return !Sites.isOwn(site);
  }

  public Site site() {
    return Objects.requireNonNull(site, "not decoded");
  }

  /** Takes note of a whole-heap collection that left it alive. */
  public void survived(long time) {
    if (wasUnreachable() || (missedAt != NEVER && missedAt > time)) {
      return;
    }
    unseenRoot |= missedAt != NEVER;
    missedAt = NEVER;
    proven = true;
    aliveAt = Math.max(aliveAt, time);
  }

  /** Takes note of what a root search says about it. */
  public void judge(Reachability reachability) {
    Reachability.Paths found = reachability.reached().get(this);
    boolean survivedNow = bornAt < reachability.collectedAt() && !wasUnreachable();
    if (found != null && !found.path().soft()) {
      hasNoHiddenRoot = false;
    } else if (reachability.complete()
        && reachability.exactRoots()
        && bornAt < reachability.time()) {
      // One that a full collection has kept has a root all the same, and one miss may be a race.
      hasNoHiddenRoot = found != null || (!survivedNow && !isProven());
    }
    if (found != null) {
      path = found.path();
      otherPath = found.other();
      unseenRoot = false;
      missedAt = NEVER;
      proven = found.current() || survivedNow;
      aliveAt = proven ? Math.max(aliveAt, reachability.time()) : aliveAt;
    } else if (survivedNow) {
      survived(reachability.collectedAt());
      unseenRoot |= reachability.complete();
      missedAt = NEVER;
    } else if ((reachability.complete() || reachability.missed().contains(this))
        && missedAt == NEVER
        && bornAt < reachability.time()
        && !unseenRoot) {
      missedAt = reachability.time();
    }
  }

  @Override
  public boolean isProven() {
    return proven && missedAt == NEVER;
  }

  @Override
  public boolean isMissed() {
    return missedAt != NEVER;
  }

  /** When it died: some time between the last sign of life and the first of death. */
  public long deathTime(long noticedAt) {
    long latest = missedAt == NEVER ? noticedAt : missedAt;
    double share = (((hash + bornAt) * 0x9E3779B97F4A7C15L) >>> 11) * 0x1p-53;
    return aliveAt + Math.round(share * (double) Math.max(0, latest - aliveAt));
  }

  /**
   * What collections and searches have shown about a sample that lives and dies with its object.
   */
  public Sample.Liveness liveness() {
    return isMissed() || isCollected()
        ? Sample.Liveness.UNREACHED
        : proven ? Sample.Liveness.PROVEN : Sample.Liveness.UNPROVEN;
  }

  public Sample toSample(
      Sample.Liveness liveness, long now, long collections, double residentShare, boolean partial) {
    boolean gone = liveness == Sample.Liveness.UNREACHED || liveness == Sample.Liveness.DEAD;
    RootPath held = path;
    if (unseenRoot && (held == null || !held.soft()) && !category.isNative()) {
      held =
          new RootPath(
              RootPath.Kind.UNSEEN,
              "a local variable or JNI handle; allocated by thread \"" + thread + "\"",
              false,
              List.of());
    }
    return new Sample(
        site(),
        size,
        Math.round(weight),
        residentShare,
        bornAt,
        gone ? deathTime(now) : Emission.UNKNOWN,
        thread,
        threadId,
        heapUsed,
        Math.max(0, collections - collectionsAtBirth),
        length,
        partial,
        liveness,
        held,
        otherPath,
        bias);
  }

  /** Makes something for a search to look for, which is no sample. */
  public static Tracked standIn(Reference<?> reference) {
    Object object = reference.get();
    Tracked target = new Tracked(Category.HEAP, "", 0, 0, 0, null);
    target.follow(new WeakReference<>(object), System.identityHashCode(object));
    return target;
  }

  public boolean followsSameObject(Tracked other) {
    return hash == other.hash
        && referent != null
        && other.referent != null
        && !isCollected()
        && other.referent.refersTo(referent.get());
  }
}
