package dev.linger.agent.dump;

import dev.linger.Options;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.recording.RecordingWriter;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.Run;
import dev.linger.events.verdict.Assessor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Decides when to inspect one profile, and does what follows from each inspection. Runs on the dump
 * thread.
 *
 * <p>Besides the dumps that options and pressure ask for, it inspects whenever enough may have
 * grown, at gaps of a quarter of the run and within a {@link InspectionBudget}. Those inspections
 * tell dead objects from live ones without a collection, and leave a finding behind for a leak
 * whose holder is gone by the end.
 */
public final class Dumper {
  private static final long FIRST_INSPECTION = 2_200;
  private static final long SHORTEST_GAP = 1_000;

  private static final long SUDDEN_GROWTH = 16 << 20;

  /** A conservative pace for a full collection, which cannot be cut short. */
  private static final long COLLECTED_BYTES_PER_SECOND = 200 << 20;

  private final Profile profile;
  private final EngineContext host;
  private final Inspector inspector;
  private final RecordingFiles files;
  private final Findings findings;
  private final Pressure heap = new Pressure();
  private final Pressure metaspace = new Pressure();
  private final Pressure direct = new Pressure();
  private final Pressure container = new Pressure();
  private final Pressure descriptors = new Pressure();
  private final HolderLog holders = new HolderLog();
  private final InspectionBudget budget = new InspectionBudget();
  private long descriptorLimit;
  private long lastInspection;
  private long restUntil = FIRST_INSPECTION;
  private long lastCheck;
  private long nextPeriodic;
  private boolean exited;

  public Dumper(Profile profile, EngineContext host, Inspector inspector) {
    this.profile = profile;
    this.host = host;
    this.inspector = inspector;
    this.files = new RecordingFiles(profile.options(), profile.clock().startedAt(), host.log());
    this.nextPeriodic = System.nanoTime() + profile.options().dumpEvery().toNanos();
    this.findings = new Findings(host.log());
  }

  public Path file() {
    return files.file();
  }

  /** Any thread may ask. */
  public LatestVerdict latestVerdict() {
    return findings.latest();
  }

  public void prepare() {
    files.prepare();
    descriptorLimit = host.gauges().get().process().descriptorLimit();
  }

  /** Does whatever is due. */
  public void poll() {
    Options options = profile.options();
    long now = profile.clock().now();
    if (exited) {
      return;
    }
    if (isUnderPressure(now)) {
      inspect(Request.of(Run.Trigger.PRESSURE, options))
          .ifPresent(
              inspection ->
                  files.writeUnderPressure(inspection.contents(), findings.isAnyStanding()));
    } else if (!options.dumpEvery().isZero() && System.nanoTime() - nextPeriodic >= 0) {
      long start = System.nanoTime();
      inspect(Request.of(Run.Trigger.PERIODIC, options))
          .ifPresent(inspection -> files.write(inspection.contents()));
      // Slow dumps keep to the period as long as they take no more than half of the time.
      long taken = System.nanoTime() - start;
      long period = options.dumpEvery().toNanos();
      nextPeriodic = start + Math.max(period, taken + Math.min(period, taken));
    } else if (isWorthAnInspection(now)) {
      inspect(Request.of(Run.Trigger.WATCH, options))
          .filter(Inspection::showsNewLeak)
          .ifPresent(inspection -> files.write(inspection.contents()));
    }
  }

  private boolean isUnderPressure(long now) {
    JvmGauges gauges = host.gauges().get();
    Generation latest = profile.latest();
    long directUsed =
        profile.tracker().map(tracker -> tracker.gauges().direct()).orElse(Emission.UNKNOWN);
    List<Boolean> warnings =
        List.of(
            heap.isRising(now, latest.heapAfterCollection(), Runtime.getRuntime().maxMemory()),
            metaspace.isRising(now, gauges.committedMetaspace(), gauges.maxMetaspace()),
            direct.isRising(now, directUsed, gauges.maxDirectMemory()),
            container.isRising(now, latest.resident(), gauges.memoryLimit()),
            descriptors.isRising(now, gauges.process().descriptors(), descriptorLimit));
    return warnings.contains(true);
  }

  private boolean isWorthAnInspection(long now) {
    if (now < restUntil || !budget.allows(now) || now - lastCheck < SHORTEST_GAP / 2) {
      return false;
    }
    boolean dumpSoon =
        !profile.options().dumpEvery().isZero()
            && (nextPeriodic - System.nanoTime()) / 1_000_000 < now / 2;
    if (dumpSoon) {
      return false;
    }
    lastCheck = now;
    long since = lastInspection;
    double grown =
        host.vmThread()
                .execute(
                    safepoint ->
                        safepoint
                            .profile()
                            .map(p -> p.sampler().weightBornSince(since))
                            .orElse(0.0))
            + profile.tracker().map(tracker -> tracker.weightBornSince(since)).orElse(0.0);
    boolean sudden =
        grown >= (double) Math.max(SUDDEN_GROWTH, profile.latest().heapAfterCollection() / 10)
            && now - since >= since / 32;
    boolean due =
        findings.isAnyStanding()
            ? now - since >= since / 8
            : now - since >= since / 4 && grown >= (double) Assessor.SMALLEST_LEAK / 4;
    return sudden || due;
  }

  private record Inspection(RecordingWriter.Contents contents, boolean showsNewLeak) {}

  private Optional<Inspection> inspect(Request request) {
    long start = System.nanoTime();
    long cpuStart = JvmGauges.currentThreadCpuMillis();
    Optional<Inspection> inspection =
        inspector
            .inspect(profile, request, findings.all(), holders, this::writeDraft)
            .map(
                contents ->
                    new Inspection(contents, findings.update(contents.emission(), files.file())));
    long now = profile.clock().now();
    // The first inspection also loads the code for it, which the next need not.
    long cost = (JvmGauges.currentThreadCpuMillis() - cpuStart) / (lastInspection == 0 ? 2 : 1);
    lastInspection = inspection.map(done -> done.contents().emission().run().elapsed()).orElse(now);
    restUntil = now + SHORTEST_GAP;
    if (request.trigger() == Run.Trigger.WATCH) {
      budget.spend(now, cost);
    }
    host.log()
        .debug(
            "looked for "
                + request.trigger()
                + " at "
                + lastInspection
                + " ms, in "
                + (System.nanoTime() - start) / 1_000_000
                + " ms with "
                + (JvmGauges.currentThreadCpuMillis() - cpuStart)
                + " ms of CPU"
                + inspection
                    .map(
                        done ->
                            ", " + done.contents().emission().run().searchTime() + " ms searching")
                    .orElse(""));
    return inspection;
  }

  /** A JVM that is about to end must not lose its recording to the search for other holders. */
  private void writeDraft(RecordingWriter.Contents draft) {
    Run.Trigger trigger = draft.emission().run().trigger();
    if (trigger == Run.Trigger.EXIT || trigger == Run.Trigger.PRESSURE) {
      files.write(draft);
    }
  }

  /** An emission, or none if the profile has stopped or the JVM is exiting. */
  public Optional<RecordingWriter.Contents> emit(Request request) {
    return exited ? Optional.empty() : inspect(request).map(Inspection::contents);
  }

  /** Writes a recording, with the search that these options ask for. False if it has stopped. */
  public boolean dump(Path file, Options options, List<LocalProbes.Root> locals) {
    Optional<Inspection> inspection =
        inspect(Request.of(Run.Trigger.REQUEST, options).withLocals(locals));
    inspection.ifPresent(done -> RecordingFiles.writeOrThrow(file, done.contents()));
    return inspection.isPresent();
  }

  /**
   * Writes the last recording.
   *
   * @param time when the JVM began to exit
   * @param deadline on {@link System#nanoTime}
   */
  public Optional<RecordingWriter.Contents> exit(
      long time, List<LocalProbes.Root> locals, long deadline) {
    exited = true;
    Options options = profile.options();
    Duration left = Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    long live = profile.latest().heapAfterCollection();
    boolean collect =
        options.gc() == Options.Gc.TRUE
            || (options.gc() == Options.Gc.AUTO
                && live * 1000 / COLLECTED_BYTES_PER_SECOND < left.toMillis() / 2);
    // A collection may take half of the time, and writing takes some.
    Duration share = collect ? left.dividedBy(2) : left.multipliedBy(3).dividedBy(4);
    Duration cutoff = Collections.min(List.of(options.cutoff(), share));
    Optional<RecordingWriter.Contents> contents =
        inspector.inspect(
            profile,
            new Request(Run.Trigger.EXIT, cutoff, collect, false, time, locals),
            findings.all(),
            holders,
            this::writeDraft);
    contents.ifPresent(files::write);
    contents.ifPresent(written -> findings.update(written.emission(), files.file()));
    return contents;
  }
}
