package dev.linger.agent.dump;

import dev.linger.Options;
import dev.linger.agent.dump.findings.Findings;
import dev.linger.agent.dump.findings.LatestVerdict;
import dev.linger.agent.dump.history.HolderLog;
import dev.linger.agent.dump.inspection.Inspector;
import dev.linger.agent.dump.searches.Request;
import dev.linger.agent.host.RoomGauge;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.policy.CheckpointSchedule;
import dev.linger.agent.policy.SearchPolicy;
import dev.linger.agent.recording.RecordingFiles;
import dev.linger.agent.recording.RecordingWriter;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.Cost;
import dev.linger.events.Emission;
import dev.linger.events.Retention;
import dev.linger.events.Run;
import dev.linger.events.heap.walk.Questions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Inspects one profile when that is due or asked for, and writes the result. Runs on the dump
 * thread.
 */
public final class Dumper {

  /** A conservative pace for a full collection, which cannot be cut short. */
  private static final long COLLECTED_BYTES_PER_SECOND = 200 << 20;

  private final Profile profile;
  private final EngineContext host;
  private final Inspector inspector;
  private final RecordingFiles files;
  private final Findings findings;
  private final PressureWatch pressure = new PressureWatch();
  private final SearchPolicy policy = new SearchPolicy(System.nanoTime());
  private final SearchPolicy.Signs signs = new Signs();
  private final HolderLog holders = new HolderLog();
  private final CheckpointSchedule checkpoints;
  private List<Retention> otherHolders = List.of();
  private long nextPeriodic;

  /** Whether a warning of pressure has no recording yet, because its search had to give way. */
  private boolean pressureUnrecorded;

  private boolean exited;
  private volatile long pollGap = SearchPolicy.SHORTEST_POLL_GAP;

  /** Takes the recordings that this JVM has written, and adds its own to them. */
  public Dumper(Profile profile, EngineContext host, Inspector inspector, Set<Path> ownFiles) {
    this.profile = profile;
    this.host = host;
    this.inspector = inspector;
    this.files =
        new RecordingFiles(profile.options(), profile.clock().startedAt(), ownFiles, host.log());
    this.checkpoints =
        new CheckpointSchedule(!profile.options().dumpEvery().isZero(), wallMillis());
    this.nextPeriodic = System.nanoTime() + profile.options().dumpEvery().toNanos();
    this.findings = new Findings(host.log()::warn);
  }

  public Path file() {
    return files.file();
  }

  /** Any thread may ask. */
  public LatestVerdict latestVerdict() {
    return findings.latest();
  }

  /** The milliseconds between polls, for the VM thread too. */
  public long pollGap() {
    return pollGap;
  }

  public void prepare() {
    files.prepare();
    pressure.prepare(host.gauges().get());
  }

  /** Does whatever is due. */
  public void poll() {
    Options options = profile.options();
    long now = profile.clock().now();
    if (exited) {
      return;
    }
    holders.count(now);
    if (pressure.isRising(now, profile, host.gauges().get())) {
      if (!checkpoints.isAnyWritten()) {
        writeCheckpoint();
      }
      pressureUnrecorded = true;
      inspect(Request.of(Run.Trigger.PRESSURE, options)).ifPresent(this::write);
    } else if (!options.dumpEvery().isZero() && System.nanoTime() - nextPeriodic >= 0) {
      long start = System.nanoTime();
      inspect(unasked(Request.of(Run.Trigger.PERIODIC, options))).ifPresent(this::write);
      // Slow dumps keep to the period as long as they take no more than half of the time.
      long taken = System.nanoTime() - start;
      long period = options.dumpEvery().toNanos();
      nextPeriodic = start + Math.max(period, taken + Math.min(period, taken));
    } else {
      policy.due(now, signs).ifPresent(this::watch);
    }
    profile.sampler().source().sampleDensely(policy.denseShare(now));
    pollGap = policy.pollGap(now);
    if (checkpoints.isDue(wallMillis(), policy.isCalm()) && host.room().hasRoom()) {
      writeCheckpoint();
    }
  }

  /** A search that nobody has asked for explains only a leak, so a healthy JVM pays nothing. */
  private Request unasked(Request request) {
    return findings.isAnyStanding() ? request : request.asking(Questions.NONE);
  }

  private void watch(Cost.Purpose purpose) {
    boolean firstExplanation =
        findings.isAnyStanding() && holders.latest().sums().explanations().isEmpty();
    inspect(unasked(Request.of(Run.Trigger.WATCH, profile.options())), purpose)
        .filter(
            done ->
                done.showsNewLeak()
                    || firstExplanation
                    || pressureUnrecorded
                    || checkpoints.wantsSearchWritten(wallMillis()))
        .ifPresent(this::write);
  }

  private static long wallMillis() {
    return System.nanoTime() / 1_000_000;
  }

  private void writeCheckpoint() {
    inspector
        .checkpoint(profile, earlier())
        .ifPresent(contents -> write(contents.withRetentions(otherHolders)));
  }

  private void write(Inspection inspection) {
    write(inspection.contents());
    recordPressure(inspection.contents());
  }

  private void recordPressure(RecordingWriter.Contents contents) {
    if (pressureUnrecorded) {
      pressureUnrecorded = false;
      files.keepUnderPressure(contents, findings.isAnyStanding());
    }
  }

  private void write(RecordingWriter.Contents contents) {
    files.write(contents);
    Emission emission = contents.emission();
    checkpoints.written(wallMillis(), emission.run().trigger() != Run.Trigger.CHECKPOINT);
    if (!emission.retentions().isEmpty()) {
      // What else holds a leak stays true for a while, and its size does not.
      otherHolders = new ArrayList<>();
      for (Retention found : emission.retentions()) {
        otherHolders.add(new Retention(found.holder(), found.alsoHeldBy(), Emission.UNKNOWN));
      }
    }
  }

  private final class Signs implements SearchPolicy.Signs {
    @Override
    public double survivorsSince(long since) {
      return host.vmThread()
              .execute(
                  safepoint ->
                      safepoint.profile().map(p -> p.sampler().weightBornSince(since)).orElse(0.0))
          + profile.tracker().map(tracker -> tracker.weightBornSince(since)).orElse(0.0);
    }

    @Override
    public double countedGrowthBeside(SearchPolicy.Answer answer) {
      return holders.recentGrowth(answer::covers);
    }

    @Override
    public boolean samplesFellBehindSince(long time) {
      return profile.sampler().source().fellBehindSince(time);
    }

    @Override
    public double sampleWeight() {
      return host.vmThread().execute(safepoint -> profile.sampler().source().status().resolution());
    }

    @Override
    public long liveHeap() {
      return profile.latest().heapAfterCollection();
    }

    @Override
    public long loadedClasses() {
      return host.gauges().get().loadedClasses();
    }

    @Override
    public int classLoaders() {
      return profile.sampler().loaders().count();
    }

    @Override
    public long untilDump() {
      return profile.options().dumpEvery().isZero()
          ? Long.MAX_VALUE
          : (nextPeriodic - System.nanoTime()) / 1_000_000;
    }
  }

  private Inspector.Earlier earlier() {
    return new Inspector.Earlier(findings.all(), holders, policy.costs());
  }

  private record Inspection(RecordingWriter.Contents contents, boolean showsNewLeak) {}

  private Optional<Inspection> inspect(Request request) {
    return inspect(request, Cost.Purpose.DUMP);
  }

  private Optional<Inspection> inspect(Request request, Cost.Purpose purpose) {
    long start = System.nanoTime();
    long cpuStart = host.gauges().get().currentThreadCpuMillis();
    Optional<Inspection> inspection =
        inspector
            .inspect(profile, request, earlier(), this::writeDraft)
            .map(
                contents ->
                    new Inspection(contents, findings.update(contents.emission(), files.file())));
    long now = profile.clock().now();
    long cost = host.gauges().get().currentThreadCpuMillis() - cpuStart;
    Optional<Run> run = inspection.map(done -> done.contents().emission().run());
    long began = run.map(Run::elapsed).orElse(now);
    policy.searched(purpose, began, now, cost, findings.answer());
    host.log()
        .debug(
            "looked for "
                + (purpose == Cost.Purpose.DUMP ? request.trigger() : purpose)
                + " at "
                + began
                + " ms, in "
                + (System.nanoTime() - start) / 1_000_000
                + " ms with "
                + cost
                + " ms of CPU, "
                + run.map(r -> r.rootSearch().millis()).orElse(0L)
                + " ms searching");
    return inspection;
  }

  /** A JVM that is about to end must not lose its recording to the search for other holders. */
  private void writeDraft(RecordingWriter.Contents draft) {
    Run.Trigger trigger = draft.emission().run().trigger();
    if (trigger == Run.Trigger.EXIT || trigger == Run.Trigger.PRESSURE) {
      write(draft);
    }
  }

  /** An emission, or none if the profile has stopped or the JVM is exiting. */
  public Optional<RecordingWriter.Contents> emit(Request request) {
    return exited ? Optional.empty() : inspect(unasked(request)).map(Inspection::contents);
  }

  /** Writes a recording, with the search that these options ask for. False if it has stopped. */
  public boolean dump(
      Path file, Options options, Questions questions, List<LocalProbes.Root> locals) {
    Optional<Inspection> inspection =
        inspect(Request.of(Run.Trigger.REQUEST, options).asking(questions).withLocals(locals));
    inspection.ifPresent(done -> files.writeAsked(file, done.contents()));
    return inspection.isPresent();
  }

  /**
   * Writes the last recording: first what is known, and then what a search adds in time.
   *
   * @param time when the JVM began to exit
   * @param deadline on {@link System#nanoTime}
   */
  public Optional<RecordingWriter.Contents> exit(
      long time, List<LocalProbes.Root> locals, long deadline) {
    exited = true;
    host.gauges().get().oldGeneration().ifPresent(RoomGauge::exiting);
    if (host.room().hasRoom()) {
      writeCheckpoint();
    }
    Options options = profile.options();
    Duration left = Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    long live = profile.latest().heapAfterCollection();
    boolean collect =
        options.gc() == Options.Gc.TRUE
            || (options.gc() == Options.Gc.AUTO
                && live * 1000 / COLLECTED_BYTES_PER_SECOND < left.toMillis() / 2);
    // A collection may take half of the time, and writing takes some.
    Duration share = Duration.ofNanos(left.toNanos() / 4 * (collect ? 2 : 3));
    Duration cutoff = Collections.min(List.of(options.cutoff(), share));
    Optional<RecordingWriter.Contents> contents =
        inspector.inspect(
            profile,
            new Request(Run.Trigger.EXIT, cutoff, collect, false, time, locals, Questions.USUAL),
            earlier(),
            this::writeDraft);
    contents.ifPresent(this::write);
    contents.ifPresent(written -> findings.update(written.emission(), files.file()));
    if (contents.isPresent() && host.room().hasRoom()) {
      // Memory may have run short while this thread was searching, and could not poll.
      pressureUnrecorded |= pressure.isRising(time, profile, host.gauges().get());
      recordPressure(contents.get());
    }
    return contents;
  }
}
