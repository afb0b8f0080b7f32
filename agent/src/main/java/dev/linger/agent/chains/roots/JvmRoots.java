package dev.linger.agent.chains.roots;

import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.heap.walk.Walk;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The roots that only the JVM knows. Asking for them pauses the application, so all the searches of
 * one request share one {@link RootList}.
 */
public final class JvmRoots {
  /** Made beforehand, since a request may end because the heap is full. */
  private static final Consumer<RootList> CLOSE = RootList::close;

  private static final int MOST_REMEMBERED = 512;

  /** How much of them a search has had. */
  public enum Coverage {
    NONE,
    SOME,
    ALL
  }

  private boolean asked;
  private Optional<RootList> list = Optional.empty();
  private boolean askedForFew;
  private Optional<RootList> ofFew = Optional.empty();
  private volatile List<Remembered> remembered = List.of();

  /** A local of a thread whose end may be the JVM's. */
  private record Remembered(
      WeakReference<Thread> thread, String description, WeakReference<Object> value) {}

  /** Offers the locals of platform threads and of these virtual ones, and JNI global references. */
  public Coverage offer(Supplier<Object[]> virtualThreads, Walk walk) {
    if (!asked) {
      asked = true;
      list = RootList.take(virtualThreads.get());
    }
    if (list.isEmpty()) {
      return Coverage.NONE;
    }
    List<Remembered> locals = new ArrayList<>();
    list.get()
        .visit(
            (kind, description, value, thread) -> {
              remember(locals, thread, description, value);
              walk.offerRoot(kind, description, value);
            },
            walk::makeRoom);
    remembered = locals;
    return list.get().wasCut() ? Coverage.SOME : Coverage.ALL;
  }

  /** Visits the locals of a few threads. A search that is repeated gets those of the first. */
  void visitLocalsOf(List<Thread> few, RootList.Visitor visitor) {
    if (!askedForFew) {
      askedForFew = true;
      ofFew = RootList.takeOf(few);
    }
    ofFew.ifPresent(locals -> locals.visit(visitor, () -> true));
  }

  /** See {@link RootList#partlyListed}. */
  public Map<String, RootList.Share> partlyListed() {
    return list.map(RootList::partlyListed).orElse(Map.of());
  }

  /** Frees the lists. The next search that needs one asks the JVM again. */
  public void endRequest() {
    list.ifPresent(CLOSE);
    list = Optional.empty();
    asked = false;
    ofFew.ifPresent(CLOSE);
    ofFew = Optional.empty();
    askedForFew = false;
  }

  /** What threads that have ended held when the JVM was last asked, as far as it is uncollected. */
  public List<LocalProbes.Root> ofEndedThreads() {
    List<LocalProbes.Root> roots = new ArrayList<>();
    for (Remembered local : remembered) {
      Thread thread = local.thread().get();
      Object value = thread == null || !thread.isAlive() ? local.value().get() : null;
      if (value != null) {
        roots.add(new LocalProbes.Root(local.description(), value));
      }
    }
    return roots;
  }

  private static void remember(
      List<Remembered> remembered, @Nullable Thread thread, String description, Object value) {
    if (thread != null && !thread.isDaemon() && remembered.size() < MOST_REMEMBERED) {
      remembered.add(
          new Remembered(new WeakReference<>(thread), description, new WeakReference<>(value)));
    }
  }
}
