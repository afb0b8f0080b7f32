package dev.linger.agent.dump;

import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.operation.Emit;
import dev.linger.agent.operation.Host;
import dev.linger.agent.operation.ListTargets;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.recording.RecordingWriter;
import dev.linger.agent.sampling.Census;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at the heap and makes an emission: collection, root search and snapshot. */
public final class Inspector {
  /** Gives the cleaners of what was just collected time to free their native memory. */
  private static final long CLEANER_NANOS = 20_000_000;

  private final Host host;
  private final Instrumenter instrumenter;
  private final EmissionAssembler assembler;
  private volatile @Nullable RootSearch search;
  private volatile boolean unasked;

  public Inspector(Host host, Instrumenter instrumenter, boolean attached) {
    this.host = host;
    this.instrumenter = instrumenter;
    this.assembler = new EmissionAssembler(host, instrumenter, attached);
  }

  /** Empty if the profile has stopped meanwhile. */
  Optional<RecordingWriter.Contents> inspect(
      Profile profile, Request request, List<Suspect> findings) {
    unasked = request.trigger() == Run.Trigger.WATCH || request.trigger() == Run.Trigger.PERIODIC;
    Request.Ending ending = request.ending();
    long time = ending == null ? profile.clock().now() : ending.time();
    List<Tracked> targets = targets(profile);
    long collectedAt = request.collect() && collect() ? time + 1 : -1;
    if (request.collect()) {
      targets = targets(profile);
    }
    RootSearch.Result found =
        request.cutoff().isZero()
            ? RootSearch.Result.OFF
            : searchTwiceIfNeeded(profile, targets, request, collectedAt);
    Census census =
        new Census(time, collectedAt, found.outcome() == Run.Search.COMPLETE, found.reached());

    return host.vmThread()
        .execute(new Emit(profile, host, census, found.nanos(), request.emitAll()))
        .map(snapshot -> assembler.assemble(profile, request, census, found, snapshot, findings));
  }

  private List<Tracked> targets(Profile profile) {
    List<Tracked> targets = new ArrayList<>(host.vmThread().execute(new ListTargets(profile)));
    profile.tracker().ifPresent(tracker -> targets.addAll(tracker.targets()));
    return targets;
  }

  /** Whether a collection did happen: it may be disabled. */
  private boolean collect() {
    if (host.gauges().get().ignoresExplicitGc()) {
      return false;
    }
    WeakReference<Object> canary = new WeakReference<>(new Object());
    System.gc();
    LockSupport.parkNanos(CLEANER_NANOS);
    return canary.refersTo(null);
  }

  /** A map that is resized during the walk hides its entries, so many misses get a second try. */
  private RootSearch.Result searchTwiceIfNeeded(
      Profile profile, List<Tracked> targets, Request request, long collectedAt) {
    Supplier<List<LocalProbes.Root>> locals =
        () -> Stream.concat(request.pinned().stream(), profile.probes().roots().stream()).toList();
    RootSearch.Result first = search(profile, targets, locals, request.cutoff());
    List<Tracked> expected =
        targets.stream()
            .filter(
                sample ->
                    !sample.isCollected() && (sample.isProven() || sample.bornAt() < collectedAt))
            .toList();
    List<Tracked> missed =
        expected.stream().filter(sample -> !first.reached().containsKey(sample)).toList();
    Duration left = request.cutoff().minusNanos(first.nanos());
    boolean worthIt =
        missed.size() > expected.size() / 50
            && request.trigger() != Run.Trigger.WATCH
            && left.toNanos() > 2 * first.nanos();
    if (first.outcome() != Run.Search.COMPLETE || !worthIt) {
      return first;
    }
    RootSearch.Result second =
        search(
            profile,
            targets.stream().filter(sample -> !first.reached().containsKey(sample)).toList(),
            locals,
            left);
    Map<Tracked, Census.Paths> reached = new HashMap<>(first.reached());
    reached.putAll(second.reached());
    return new RootSearch.Result(
        first.outcome(), reached, first.scanned(), first.nanos() + second.nanos());
  }

  private RootSearch.Result search(
      Profile profile,
      List<Tracked> targets,
      Supplier<List<LocalProbes.Root>> locals,
      Duration cutoff) {
    instrumenter.catchUp();
    RootSearch current =
        Objects.requireNonNullElseGet(
            search, () -> new RootSearch(host.instrumentation(), host.catalog()));
    search = current;
    long limit = host.gauges().get().memoryLimit();
    long spare = limit < 0 ? Long.MAX_VALUE : (limit - profile.latest().resident()) / 4;
    return current.find(
        targets, locals, new RootSearch.Budget(cutoff, JvmGauges.heapUsed(), spare));
  }

  /** The path to one object, and its stack if it was sampled. */
  public List<List<String>> trace(Profile profile, Reference<?> reference) {
    unasked = false;
    List<Tracked> samples = targets(profile);
    Tracked wanted = Tracked.standIn(reference);
    Census.Paths paths =
        search(profile, List.of(wanted), profile.probes()::roots, profile.options().cutoff())
            .reached()
            .get(wanted);
    List<String> stack =
        samples.stream()
            .filter(wanted::followsSameObject)
            .findFirst()
            .map(sample -> sample.site().stack())
            .orElse(List.of());
    return List.of(paths == null ? List.of() : paths.path().lines(), stack);
  }

  /** Ends a search that nobody asked for, if one is under way. Any thread may call this. */
  public void hurry() {
    RootSearch current = search;
    if (current != null && unasked) {
      current.hurry();
    }
  }

  /** Frees the search's memory. */
  public void release() {
    search = null;
  }
}
