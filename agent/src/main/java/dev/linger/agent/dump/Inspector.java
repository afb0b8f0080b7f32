package dev.linger.agent.dump;

import dev.linger.Options;
import dev.linger.agent.chains.Query;
import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.operation.Emit;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.operation.ListTargets;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.recording.RecordingWriter;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Tracked;
import dev.linger.agent.sampling.WatchedObject;
import dev.linger.events.Emission;
import dev.linger.events.HeapTotal;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessor;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Inspects the heap and makes an emission: collection, root search and snapshot. */
public final class Inspector {
  private final EngineContext host;
  private final Searcher searcher;
  private final EmissionAssembler assembler;
  private volatile boolean unasked;
  private volatile boolean hurried;
  private long collectionsAtLastSearch;

  public Inspector(EngineContext host, Instrumenter instrumenter, boolean attached) {
    this.host = host;
    this.searcher = new Searcher(host, instrumenter);
    this.assembler = new EmissionAssembler(host, instrumenter, attached);
  }

  /** Tests whether this JVM can be searched, and warns if it cannot. */
  public void prepare() {
    searcher.prepare();
  }

  /** Empty if the profile has stopped meanwhile. */
  Optional<RecordingWriter.Contents> inspect(
      Profile profile, Request request, List<Suspect> findings, HolderLog log) {
    return inspect(profile, request, findings, log, draft -> {});
  }

  /**
   * The same, for a JVM that may end at any moment.
   *
   * @param safe takes the emission as it is before further searches look for other holders
   */
  Optional<RecordingWriter.Contents> inspect(
      Profile profile,
      Request request,
      List<Suspect> findings,
      HolderLog log,
      Consumer<RecordingWriter.Contents> safe) {
    begin(request.trigger());
    if (!host.vmThread().execute(safepoint -> safepoint.profile().equals(Optional.of(profile)))) {
      return Optional.empty();
    }
    long time = request.time() < 0 ? profile.clock().now() : request.time();
    List<Tracked> targets = targets(profile);
    long collectedAt = request.collect() && FullCollection.run() ? time + 1 : -1;
    if (request.collect()) {
      targets = targets(profile);
    }
    long collections = host.gauges().get().collections();
    SearchSequence.Situation situation =
        new SearchSequence.Situation(
            targets,
            request.cutoff().isZero() ? List.of() : profile.probes().roots(),
            levels(profile),
            collectedAt,
            collections == collectionsAtLastSearch ? Emission.UNKNOWN : collections);
    collectionsAtLastSearch = collections;
    SearchSequence searches = new SearchSequence(searcher, request, situation, () -> hurried);
    RootSearch.Result found = searches.search();
    note(log, time, found, collectedAt >= 0);
    Reachability reachability =
        new Reachability(
            time,
            collectedAt,
            found.outcome() == Run.Search.COMPLETE,
            found.conditions().exactRoots(),
            found.reached(),
            found.outcome() == Run.Search.OUT_OF_TIME
                ? PartialSearch.missed(targets, found.reached(), found.sums())
                : Set.of());
    return host.vmThread()
        .execute(new Emit(profile, host, reachability, found.nanos(), request.emitAll()))
        .map(
            snapshot ->
                assembler.assemble(profile, request, reachability, found, snapshot, findings, log))
        .map(
            contents ->
                request.trigger() == Run.Trigger.WATCH
                    ? contents
                    : withRetentions(contents, searches, safe));
  }

  private RecordingWriter.Contents withRetentions(
      RecordingWriter.Contents contents,
      SearchSequence searches,
      Consumer<RecordingWriter.Contents> safe) {
    Emission emission = contents.emission();
    if (!searches.canGoOn()) {
      return contents;
    }
    safe.accept(contents);
    unasked |= emission.run().trigger() == Run.Trigger.PRESSURE;
    return new RecordingWriter.Contents(
        emission.withRetentions(searches.retentions(Assessor.assess(emission).suspects())),
        contents.id(),
        contents.collections(),
        contents.depth());
  }

  /** Writes what holds the heap of a JVM that is not being sampled. */
  public void writeHolders(Path file, Options options) {
    Request request = Request.of(Run.Trigger.REQUEST, options);
    begin(request.trigger());
    boolean collected = request.collect() && FullCollection.run();
    SearchSequence.Situation situation =
        new SearchSequence.Situation(List.of(), List.of(), Searcher.Levels.UNKNOWN, -1, -1);
    RootSearch.Result found =
        new SearchSequence(searcher, request, situation, () -> false).search();
    HolderLog log = new HolderLog();
    note(log, 0, found, collected);
    RecordingFiles.writeOrThrow(file, assembler.assembleUnsampled(options, found, log));
  }

  private static void note(HolderLog log, long time, RootSearch.Result found, boolean collected) {
    RootSearch.Sums sums = found.sums();
    if (sums.objects() > 0) {
      log.add(
          new HeapTotal(
              time,
              sums.bytes(),
              sums.objects(),
              sums.estimatedBytes(),
              sums.heapUsed(),
              collected,
              found.outcome() == Run.Search.COMPLETE,
              found.conditions().exactRoots()),
          sums.holders());
    }
  }

  private void begin(Run.Trigger trigger) {
    unasked = trigger == Run.Trigger.WATCH || trigger == Run.Trigger.PERIODIC;
    hurried = false;
  }

  private List<Tracked> targets(Profile profile) {
    List<Tracked> targets = new ArrayList<>(host.vmThread().execute(new ListTargets(profile)));
    profile.tracker().ifPresent(tracker -> targets.addAll(tracker.targets()));
    return targets;
  }

  private static Searcher.Levels levels(Profile profile) {
    return new Searcher.Levels(profile.latest().heapAfterCollection(), profile.latest().resident());
  }

  /** The path to one object, and its stack if it was sampled. */
  public List<List<String>> trace(
      Profile profile, Reference<?> reference, List<LocalProbes.Root> locals) {
    begin(Run.Trigger.REQUEST);
    List<Tracked> samples = targets(profile);
    WatchedObject wanted = WatchedObject.of(reference.get());
    Query query =
        Query.pathTo(
            wanted, new Query.Locals(locals, profile.probes().roots(), (unreached, bytes) -> true));
    RootPath path =
        searcher
            .find(query, profile.options().cutoff(), levels(profile), () -> false)
            .pathToObject();
    List<String> stack =
        samples.stream()
            .filter(sample -> sample.follows(wanted))
            .findFirst()
            .map(sample -> sample.site().stack())
            .orElse(List.of());
    return List.of(path == null ? List.of() : path.lines(), stack);
  }

  /** Ends a search that nobody asked for, if one is under way. Any thread may call this. */
  public void hurry() {
    if (unasked) {
      hurried = true;
    }
  }

  /** What threads held at the last search, if they have ended since. Any thread may call this. */
  public List<LocalProbes.Root> localsOfEndedThreads() {
    return searcher.localsOfEndedThreads();
  }
}
