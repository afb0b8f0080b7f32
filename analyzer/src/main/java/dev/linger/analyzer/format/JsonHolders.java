package dev.linger.analyzer.format;

import dev.linger.analyzer.explain.Answers;
import dev.linger.analyzer.explain.KnownCause;
import dev.linger.analyzer.model.HeapDump;
import dev.linger.analyzer.model.HeapReport;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Explanation;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.OwnCode;
import dev.linger.events.Run;
import java.time.Instant;
import java.util.List;

/** What holds the heap, for scripts. */
final class JsonHolders {
  private JsonHolders() {}

  /** The whole output of {@code heap}. */
  static String of(HeapReport heap) {
    Report report = heap.report();
    Run run = report.leading().run();
    Explanation explanation = report.leading().explanation();
    return new Json()
        .put("schema", JsonReport.SCHEMA)
        .figure("pid", run.jvm().pid())
        .put("jvm", run.jvm().name())
        .put("dumpedAt", Instant.ofEpochMilli(report.leading().dumpedAt()).toString())
        .figure("maxHeapBytes", run.limits().maxHeap())
        .figure("searchMillis", run.rootSearch().millis())
        .put("packages", report.ownCode().packages())
        .put("heap", total(heap.total()))
        .put("holders", holders(report))
        .put("pools", JsonReport.each(report.leading().pools(), JsonReport::pool))
        .put(
            "classLoaders",
            JsonReport.each(
                explanation.loaders(),
                some -> JsonAnswers.population(some).figure("classes", some.classes())))
        .put("directBuffers", JsonReport.each(explanation.buffers(), JsonAnswers::population))
        .put(
            "threads",
            JsonReport.each(Incident.manyThreads(report.leading()), JsonAnswers::threads))
        .put("instancesOfClass", JsonReport.each(explanation.instances(), JsonAnswers::population))
        .put("dump", heap.dump().map(JsonHolders::dump).orElse(null))
        .put(
            "outOfMemory",
            heap.dump().flatMap(HeapDump::outOfMemory).map(JsonHolders::failed).orElse(null))
        .pretty();
  }

  private static Object dump(HeapDump dump) {
    return new Json()
        .figure("bytes", dump.bytes())
        .figure("objects", dump.objects())
        .figure("classes", dump.classes())
        .figure("objectsOfClass", dump.objectsOfClass())
        .put("headerBytes", dump.layout().headerBytes())
        .put("referenceBytes", dump.layout().referenceBytes())
        .put("alignmentBytes", dump.layout().alignment())
        .put("layoutFit", dump.layout().fit())
        .put("cutOff", dump.loss().map(HeapDump.Loss::cutOff).orElse(false))
        .put("unreadBytes", dump.loss().map(HeapDump.Loss::unreadBytes).orElse(0L))
        .put("missingShare", dump.loss().map(HeapDump.Loss::danglingShare).orElse(0.0))
        .members();
  }

  private static Object failed(HeapDump.FailedThread thread) {
    return new Json().text("thread", thread.name()).put("stack", thread.stack()).members();
  }

  static List<?> holders(Report report) {
    return JsonReport.each(report.leading().holders(), holder -> explained(report, holder));
  }

  private static Json explained(Report report, Holder holder) {
    Answers answers = Answers.of(report.leading(), holder);
    Json json =
        JsonAnswers.addTo(holder(holder, report.ownCode()), answers)
            .put("advice", answers.cause().map(KnownCause::advice).orElse(null));
    return answers.examples().isEmpty() ? json : json.put("examples", answers.examples());
  }

  static Object total(HeapTotal total) {
    return new Json()
        .figure("liveBytes", total.liveBytes())
        .figure("objects", total.objects())
        .figure("estimatedBytes", total.estimatedBytes())
        .figure("usedBytes", total.heapUsed())
        .put("collected", total.collected())
        .put("complete", total.complete())
        .put("exactRoots", total.exactRoots())
        .members();
  }

  private static Json holder(Holder holder, OwnCode own) {
    return new Json()
        .put("holder", holder.name())
        .put("rootPath", holder.path().lines())
        .figure("liveBytes", holder.liveBytes())
        .figure("objects", holder.objects())
        .figure("entries", holder.entries())
        .put("estimated", holder.accuracy() == Holder.Accuracy.ESTIMATED)
        .put("lowerBound", holder.accuracy() == Holder.Accuracy.AT_LEAST)
        .put("softlyHeld", holder.path().soft())
        .put("own", own.contains(holder.name()))
        .put("types", JsonReport.each(TypeShare.of(holder), JsonHolders::type));
  }

  private static Json type(TypeShare type) {
    return new Json()
        .put("type", type.name())
        .figure("liveBytes", type.bytes())
        .figure("objects", type.objects());
  }
}
