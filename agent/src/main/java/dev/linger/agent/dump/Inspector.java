package dev.linger.agent.dump;

import dev.linger.Options;
import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.operation.Emit;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.recording.RecordingWriter;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Emission;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessor;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Runs the steps of one inspection in order: the collection, the root search, the sampler's
 * snapshot, the emission, and the searches for what else holds the suspects. For the dump thread.
 */
public final class Inspector {
  private final EngineContext host;
  private final Searcher searcher;
  private final EmissionAssembler assembler;
  private long collectionsAtLastSearch;

  public Inspector(
      EngineContext host, Searcher searcher, Instrumenter instrumenter, boolean attached) {
    this.host = host;
    this.searcher = searcher;
    this.assembler = new EmissionAssembler(host, instrumenter, attached);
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
    searcher.begin(request.trigger());
    if (!host.vmThread().execute(safepoint -> safepoint.profile().equals(Optional.of(profile)))) {
      return Optional.empty();
    }
    long time = request.time() < 0 ? profile.clock().now() : request.time();
    List<Tracked> targets = searcher.targets(profile);
    long collectedAt = request.collect() && FullCollection.run() ? time + 1 : -1;
    if (request.collect()) {
      targets = searcher.targets(profile);
    }
    long collections = host.gauges().get().collections();
    SearchSequence.Situation situation =
        new SearchSequence.Situation(
            targets,
            request.cutoff().isZero() ? List.of() : profile.probes().roots(),
            Searcher.Levels.of(profile),
            collectedAt,
            collections == collectionsAtLastSearch ? Emission.UNKNOWN : collections);
    collectionsAtLastSearch = collections;
    SearchSequence searches = new SearchSequence(searcher, request, situation);
    RootSearch.Result found = searches.search();
    log.add(time, found, collectedAt >= 0);
    Reachability reachability = searches.reachability(time);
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
    if (emission.run().trigger() == Run.Trigger.PRESSURE) {
      searcher.allowHurry();
    }
    return new RecordingWriter.Contents(
        emission.withRetentions(searches.retentions(Assessor.assess(emission).suspects())),
        contents.id(),
        contents.collections(),
        contents.depth());
  }

  /** Writes what holds the heap of a JVM that is not being sampled. */
  public void writeHolders(Path file, Options options) {
    Request request = Request.of(Run.Trigger.REQUEST, options);
    searcher.begin(request.trigger());
    boolean collected = request.collect() && FullCollection.run();
    SearchSequence.Situation situation =
        new SearchSequence.Situation(List.of(), List.of(), Searcher.Levels.UNKNOWN, -1, -1);
    RootSearch.Result found = new SearchSequence(searcher, request, situation).search();
    HolderLog log = new HolderLog();
    log.add(0, found, collected);
    RecordingFiles.writeOrThrow(file, assembler.assembleUnsampled(options, found, log));
  }
}
