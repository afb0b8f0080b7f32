package dev.linger.agent.dump.inspection;

import dev.linger.Options;
import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.dump.history.HolderLog;
import dev.linger.agent.dump.searches.Request;
import dev.linger.agent.dump.searches.SearchSequence;
import dev.linger.agent.dump.searches.Searcher;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.operation.Emit;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.recording.RecordingFiles;
import dev.linger.agent.recording.RecordingWriter;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Cost;
import dev.linger.events.Emission;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import dev.linger.events.heap.walk.Questions;
import dev.linger.events.verdict.Assessor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Runs the steps of one inspection in order: the collection, the root search, the sampler's
 * snapshot, the emission, and the searches for what else holds the suspects. For the dump thread.
 */
public final class Inspector {
  /** In a busy heap, a collection makes room within this time if there is any to make. */
  private static final long ROOM_PATIENCE_NANOS = 1_000_000_000;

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

  /** What earlier inspections have left, which each emission carries. */
  public record Earlier(List<Suspect> findings, HolderLog log, List<Cost> costs) {
    static Earlier nothing() {
      return new Earlier(List.of(), new HolderLog(), List.of());
    }
  }

  /**
   * Empty if the profile has stopped meanwhile, or if an inspection that nobody awaits gave way.
   *
   * @param safe takes the emission as it is before further searches look for other holders
   */
  public Optional<RecordingWriter.Contents> inspect(
      Profile profile, Request request, Earlier earlier, Consumer<RecordingWriter.Contents> safe) {
    return searcher.serve(request.trigger(), () -> runSteps(profile, request, earlier, safe));
  }

  /** An emission of what is known, as of the last moment that the samples can speak for. */
  public Optional<RecordingWriter.Contents> checkpoint(Profile profile, Earlier earlier) {
    long time =
        host.vmThread()
            .execute(
                safepoint -> {
                  safepoint.profile().ifPresent(Profile::maintain);
                  return profile.sampler().knownUntil(earlier.log().latestTime());
                });
    Reachability nothing = new Reachability(time, -1, false, false, Map.of(), Set.of());
    return host.vmThread()
        .execute(new Emit(profile, host, nothing, 0, false))
        .map(
            snapshot ->
                assembler.assemble(
                    profile,
                    Request.CHECKPOINT,
                    nothing,
                    earlier.log().latest(),
                    snapshot,
                    earlier));
  }

  private Optional<RecordingWriter.Contents> runSteps(
      Profile profile, Request request, Earlier earlier, Consumer<RecordingWriter.Contents> safe) {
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
    if ((searcher.isHurried() || !host.room().awaitRoom(ROOM_PATIENCE_NANOS))
        && !request.isAwaited()) {
      return Optional.empty();
    }
    earlier.log().add(time, found, collectedAt >= 0);
    Reachability reachability = searches.reachability(time);
    return host.vmThread()
        .execute(new Emit(profile, host, reachability, found.nanos(), request.emitAll()))
        .map(
            snapshot ->
                assembler.assemble(profile, request, reachability, found, snapshot, earlier))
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
    List<Suspect> suspects = searches.canGoOn() ? Assessor.assess(emission).suspects() : List.of();
    if (suspects.isEmpty()) {
      return contents;
    }
    safe.accept(contents);
    if (emission.run().trigger() == Run.Trigger.PRESSURE) {
      searcher.allowHurry();
    }
    return contents.withRetentions(searches.retentions(suspects));
  }

  /** Writes what holds the heap of a JVM that is not being sampled. */
  public void writeHolders(Path file, Options options, Questions questions) {
    Request request = Request.of(Run.Trigger.REQUEST, options).asking(questions);
    boolean collected = request.collect() && FullCollection.run();
    SearchSequence.Situation situation =
        new SearchSequence.Situation(List.of(), List.of(), Searcher.Levels.UNKNOWN, -1, -1);
    RootSearch.Result found =
        searcher.serve(request.trigger(), new SearchSequence(searcher, request, situation)::search);
    HolderLog log = new HolderLog();
    log.add(0, found, collected);
    try {
      RecordingWriter.write(file, assembler.assembleUnsampled(options, found, log));
    } catch (IOException e) {
      throw RecordingFiles.unwritten(file, e);
    }
  }
}
