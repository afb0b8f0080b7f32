package dev.linger.analyzer.format;

import dev.linger.analyzer.explain.Answers;
import dev.linger.analyzer.model.Finding;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Report;
import dev.linger.analyzer.model.Size;
import dev.linger.events.Cost;
import dev.linger.events.Distribution;
import dev.linger.events.NativeTotal;
import dev.linger.events.OwnCode;
import dev.linger.events.Part;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.measure.Account;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The report for scripts. Members are added to it, and never renamed or removed. */
public final class JsonReport {
  static final int SCHEMA = 1;

  private JsonReport() {}

  public static String of(Report report) {
    return new Json()
        .put("schema", SCHEMA)
        .put("verdict", Phrases.word(report.verdict()))
        .figure("floorBytes", report.floorBytes())
        .put("reasons", report.reasons())
        .put("notes", report.notes())
        .put("warnings", report.warnings())
        .put("suspects", each(report.suspects(), leak -> finding(report, leak)))
        .put(
            "growing",
            each(
                report.growing(),
                other -> finding(report, other.finding()).put("reason", other.reason())))
        .put("earlierFindings", each(report.earlierFindings(), leak -> finding(report, leak)))
        .put("sites", each(report.sites(), site -> site(site, report.ownCode())))
        .put("holders", JsonHolders.holders(report))
        .put("heap", report.leading().heapTotal().map(JsonHolders::total).orElse(null))
        .put("pools", each(report.leading().pools(), JsonReport::pool))
        .put("packages", report.ownCode().packages())
        .put("native", each(report.nativeTotals(), JsonReport::total))
        .put("garbage", each(report.leading().garbage(), JsonReport::garbage))
        .put("profiler", profiler(report.leading()).members())
        .put("instances", each(report.instances(), JsonReport::instance))
        .pretty();
  }

  static <T> List<?> each(List<T> items, Function<T, Json> writer) {
    return items.stream().map(item -> writer.apply(item).members()).toList();
  }

  /** The members that suspects, sites and changes share. */
  static Json shape(Site site, @Nullable RootPath path, Size live, @Nullable Long growth) {
    return new Json()
        .put("kind", site.category().isNative() ? "native" : "heap")
        .put("type", site.type())
        .figure("liveBytes", live.bytes())
        .figure("liveBytesLow", live.low())
        .figure("liveBytesHigh", live.high())
        .put("growthBytesPerSecond", growth)
        .put("stack", site.stack())
        .put("rootPath", path == null ? List.of() : path.lines())
        .put("softlyHeld", path != null && path.soft())
        .put("category", Phrases.word(site.category()));
  }

  private static Json finding(Report report, Finding finding) {
    Suspect suspect = finding.suspect();
    Run run = report.largestIn(finding).run();
    long growth = suspect.trend().bytesPerSecond();
    Answers answers = Answers.of(report, finding);
    Json json =
        shape(suspect.site(), suspect.path(), Size.of(suspect), growth < 0 ? null : growth)
            .put("fingerprint", suspect.fingerprint())
            .text("holder", suspect.holder())
            .figure("entries", suspect.heldBy().entries())
            .put("parts", each(suspect.heldBy().parts(), JsonReport::part))
            .put("alsoHeldBy", suspect.heldBy().alsoHeldBy().stream().map(RootPath::lines).toList())
            .figure("retainedBytes", suspect.heldBy().retainedBytes())
            .put("ownFrame", report.ownCode().frameOf(suspect).orElse(null))
            .put("addedAt", answers.addedAt())
            .put("advice", Why.advice(suspect, answers, report.ownCode()))
            .put("mainSites", each(SiteShare.of(suspect, report.ownCode()), JsonReport::share))
            .text("library", suspect.origin().library())
            .figure("count", suspect.size().count())
            .figure("reservedBytes", suspect.size().reservedBytes())
            .put("lowerBound", suspect.size().lowerBound())
            .put(
                "estimated",
                suspect.site().category().isEstimated() || suspect.metaspace().bytes() > 0)
            .figure("secondsUntilFull", suspect.trend().secondsUntilFull())
            .put("limit", suspect.trend().limit().isEmpty() ? null : suspect.trend().limit())
            .figure("loaders", suspect.metaspace().loaders())
            .figure("classes", suspect.metaspace().classes())
            .figure("metaspaceBytes", suspect.metaspace().bytes())
            .figure("growingSinceMillis", suspect.trend().since())
            .figure("foundAtMillis", suspect.detection().foundAt())
            .put(
                "growingSince",
                Instant.ofEpochMilli(run.timeline().epochMillis(suspect.trend().since()))
                    .toString())
            .put(
                "foundAt",
                Instant.ofEpochMilli(run.timeline().epochMillis(suspect.detection().foundAt()))
                    .toString())
            .put("evidence", suspect.detection().evidence())
            .put("instances", each(finding.occurrences(), JsonReport::occurrence));
    return JsonAnswers.addTo(json, answers);
  }

  private static Json part(Part part) {
    return new Json()
        .text("holder", part.holder())
        .put("rootPath", part.path() == null ? List.of() : part.path().lines())
        .figure("liveBytes", part.liveBytes())
        .figure("entries", part.entries());
  }

  private static Json cost(Cost cost) {
    return new Json()
        .put("purpose", Phrases.word(cost.purpose()))
        .figure("searches", cost.searches())
        .figure("cpuMillis", cost.cpuTime());
  }

  private static Json share(SiteShare share) {
    return new Json()
        .put("frame", share.frame())
        .put("type", share.type())
        .figure("liveBytes", share.bytes());
  }

  static Json pool(Account pool) {
    boolean measured = pool.until() > pool.since();
    return new Json()
        .put("name", pool.kind().key())
        .figure(pool.kind().isCount() ? "count" : "bytes", pool.level())
        .figure("limit", pool.limit())
        .put("growthPerSecond", measured ? pool.growthPerSecond() : null)
        .put("explainedPerSecond", measured ? pool.explainedPerSecond() : null);
  }

  private static Json occurrence(Finding.Occurrence occurrence) {
    return new Json()
        .put("name", occurrence.instance())
        .figure("liveBytes", occurrence.suspect().liveBytes())
        .figure("growthBytesPerSecond", occurrence.suspect().trend().bytesPerSecond())
        .figure("secondsUntilFull", occurrence.suspect().trend().secondsUntilFull());
  }

  private static Json site(LiveSite site, OwnCode own) {
    Long growth = site.live().isKnown() ? site.growthBytesPerSecond() : null;
    return shape(site.site(), site.path(), site.live(), growth)
        .put("fingerprint", site.fingerprint())
        .put("ownFrame", own.frameOf(site.site()).orElse(null))
        .figure("reservedBytes", site.reservedBytes())
        .put("lowerBound", site.lowerBound())
        .put("estimated", site.site().category().isEstimated())
        .figure("objects", site.objects())
        .figure("samples", site.samples())
        .figure("medianAgeMillis", site.medianAge());
  }

  private static Json total(NativeTotal total) {
    return new Json()
        .put("category", Phrases.word(total.category()))
        .figure("count", total.count())
        .figure("reservedBytes", total.reserved())
        .figure("committedBytes", total.committed())
        .figure("residentBytes", total.resident())
        .put("estimated", total.category().isEstimated() || total.category().isSampled());
  }

  private static Json garbage(Sample sample) {
    return new Json()
        .put("type", sample.site().type())
        .figure("bytes", sample.size())
        .put("thread", sample.thread())
        .figure("bornAtMillis", sample.bornAt())
        .figure("diedAtMillis", sample.goneAt())
        .figure("collectionsSurvived", sample.collections())
        .put("stack", sample.site().stack());
  }

  static Json instance(Instance jvm) {
    Run run = jvm.run();
    return new Json()
        .put("name", jvm.name())
        .put("verdict", Phrases.word(jvm.assessment().verdict()))
        .figure("pid", run.jvm().pid())
        .put("jvm", run.jvm().name())
        .put("collectors", run.jvm().collectors())
        .put("dumpedAt", Instant.ofEpochMilli(jvm.dumpedAt()).toString())
        .figure("elapsedMillis", run.elapsed())
        .put("trigger", Phrases.word(run.trigger()))
        .figure("maxHeapBytes", run.limits().maxHeap())
        .put("profiler", profiler(jvm).members());
  }

  private static Json profiler(Instance jvm) {
    Run run = jvm.run();
    return new Json()
        .put("sampler", Phrases.word(jvm.sampler()))
        .put(
            "source",
            jvm.sampler() == Instance.Sampler.JDK ? null : Phrases.word(run.sampling().source()))
        .text("sourceReason", run.sampling().reason())
        .figure("capacity", run.sampling().capacity())
        .figure("bytesPerSample", run.sampling().resolution())
        .figure("instrumentedClasses", run.sampling().instrumentedClasses())
        .figure("failedClasses", run.sampling().failedClasses())
        .figure("quietSwitches", run.sampling().quietSwitches())
        .figure("cpuMillis", run.profilerCpuTime())
        .put("costs", each(jvm.costs(), JsonReport::cost))
        .put("search", Phrases.word(run.rootSearch().outcome()))
        .figure("searchMillis", run.rootSearch().millis())
        .figure("searchedObjects", run.rootSearch().objects())
        .put("blindSpots", run.blindSpots())
        .put("distributions", each(jvm.distributions(), JsonReport::distribution));
  }

  private static Json distribution(Distribution distribution) {
    return new Json()
        .put("name", distribution.name())
        .put("unit", distribution.unit())
        .put("count", distribution.count())
        .put("median", distribution.median())
        .put("p99", distribution.p99())
        .put("max", distribution.max());
  }
}
