package dev.linger.agent.dump;

import dev.linger.agent.host.Log;
import dev.linger.agent.host.PrivateFiles;
import dev.linger.agent.host.Referents;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.recording.RecordingWriter;
import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.HolderHistory;
import dev.linger.events.Pool;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessor;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * The steps of a dump whose results are thrown away, for the {@link WarmUp}. A JVM that has just
 * started has no leak to describe, so the verdict and the writer get a made-up one.
 */
public final class TrialDump {
  private static final Duration CUTOFF = Duration.ofMillis(200);
  private static final int SAMPLES = 48;
  private static final long MILLIS_PER_SAMPLE = 1_000;
  private static final long SAMPLE_BYTES = 1 << 20;

  private TrialDump() {}

  /** The steps, for a profile whose recordings go to this file. */
  public static List<Runnable> steps(Profile profile, Inspector inspector, Path file) {
    return List.of(
        () -> inspect(profile, inspector),
        TrialDump::judge,
        () -> write(Objects.requireNonNull(file.getParent())));
  }

  /** Searches the heap briefly, and makes an emission. */
  private static void inspect(Profile profile, Inspector inspector) {
    Duration cutoff = Collections.min(List.of(CUTOFF, profile.options().cutoff()));
    Request request = new Request(Run.Trigger.WATCH, cutoff, false, false, -1, List.of());
    var unused =
        inspector
            .inspect(profile, request, Inspector.Earlier.nothing(), draft -> {})
            .map(contents -> Assessor.assess(contents.emission()));
    // A later inspection asks classes where they came from, and meets generated ones with no
    // origin.
    var unusedDomain = Object.class.getProtectionDomain();
    // So short a search may end before it has met a reference.
    var unusedReferent = Referents.of(new WeakReference<>(profile));
  }

  /** Finds a leak, and words the line that reports it. */
  private static void judge() {
    var unused = new Findings(Log.discarding()::warn).update(leak(List.of()), Path.of(""));
  }

  /** Writes a recording into a folder, and deletes it. */
  private static void write(Path folder) {
    try {
      Path file = PrivateFiles.createIn(folder);
      try {
        RecordingWriter.write(
            file,
            new RecordingWriter.Contents(
                leak(Assessor.assess(leak(List.of())).suspects()), 0, List.of(), 1));
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      // The first real recording says what is wrong with the folder.
    }
  }

  /** It lies in two holders, and has been counted as well as sampled. */
  private static Emission leak(List<Suspect> findings) {
    long elapsed = SAMPLES * MILLIS_PER_SAMPLE;
    long heap = 4 * SAMPLES * SAMPLE_BYTES;
    List<Sample> samples = new ArrayList<>();
    List<RootPath> paths = new ArrayList<>();
    for (int i = 0; i < SAMPLES; i++) {
      // Equal and not the same, so that comparing them runs their methods.
      Site site = new Site(Category.HEAP, "byte[]", List.of("trial.Cache.put:1"));
      Step field = new Step("trial.Cache", i % 2 == 0 ? "even" : "odd", Step.Role.STATIC, 1, false);
      RootPath path = new RootPath(RootPath.Kind.STATIC, "", false, List.of(field));
      paths.add(path);
      samples.add(
          new Sample(
              site,
              SAMPLE_BYTES,
              SAMPLE_BYTES,
              1,
              i * MILLIS_PER_SAMPLE,
              -1,
              "",
              1,
              0,
              1,
              1,
              false,
              Sample.Liveness.PROVEN,
              path,
              null));
    }
    Run run =
        new Run(
            "",
            0,
            "",
            "",
            0,
            0,
            elapsed,
            Run.Trigger.EXIT,
            heap,
            -1,
            -1,
            -1,
            SAMPLES,
            1,
            0,
            0,
            0,
            Run.Search.COMPLETE,
            0,
            0,
            0,
            List.of());
    Generation latest = new Generation(elapsed, 1, 1, heap / 4, heap / 4, 0, 0, 0, 0, 0, 0, 0);
    List<Long> times = List.of(0L, elapsed / 2, elapsed);
    List<Long> sizes = List.of(0L, heap / 16, heap / 8);
    List<Holder> holders = new ArrayList<>();
    List<HolderHistory> histories = new ArrayList<>();
    for (RootPath path : paths.subList(0, 2)) {
      holders.add(
          new Holder(
              path.holder(),
              path,
              heap / 8,
              1,
              1,
              Holder.Accuracy.COUNTED,
              List.of("byte[]"),
              List.of(1L),
              List.of(1L)));
      histories.add(new HolderHistory(path.holder(), times, sizes, elapsed, path, times, sizes));
    }
    return new Emission(
        run,
        samples,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(latest),
        List.of(),
        List.of(),
        findings,
        holders,
        List.of(new Pool(Pool.Kind.PROCESS, heap, times, sizes, sizes)),
        List.of(new HeapTotal(elapsed / 2, heap / 8, 1, 0, heap, false, true, true, true)),
        histories,
        List.of(),
        List.of(),
        List.of());
  }
}
