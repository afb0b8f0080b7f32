package dev.linger.agent.recording;

import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Step;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes heap samples as {@code jdk.OldObjectSample}, for JMC's Live Objects page. A path is a
 * shape and not a chain of single objects, so each of its steps becomes one object with a made-up
 * address, shared by all the samples behind it.
 */
final class OldObjectEvents {
  private static final String OLD_OBJECT = "jdk.types.OldObject";
  private static final long NOT_AN_ARRAY = Integer.toUnsignedLong(Integer.MIN_VALUE);

  private final Chunk chunk;
  private final Constants constants;
  private final Timeline timeline;
  private final int depth;
  private final Map<Link, Long> references = new HashMap<>();

  /** A step from the reference before it. Most paths share most of theirs. */
  private record Link(long previous, Step step, String root) {}

  OldObjectEvents(Chunk chunk, Constants constants, Timeline timeline, int depth) {
    this.chunk = chunk;
    this.constants = constants;
    this.timeline = timeline;
    this.depth = depth;
  }

  void write(Sample sample) {
    RootPath path = sample.path();
    long object = constants.newKey();
    chunk.constant(
        OLD_OBJECT,
        object,
        address(object),
        constants.type(sample.site().type()),
        null,
        path == null ? 0L : referrer(path));
    List<String> stack = sample.site().stack();
    long born = timeline.sampling(sample.bornAt());
    chunk.event(
        "jdk.OldObjectSample",
        timeline.end(),
        0L,
        constants.thread(sample.threadId(), sample.thread()),
        constants.stack(stack, stack.size() >= depth),
        born,
        sample.size(),
        Math.max(0, timeline.end() - born),
        Math.max(0, sample.heapUsed()),
        object,
        sample.length() < 0 ? NOT_AN_ARRAY : (long) sample.length(),
        path == null ? 0L : root(path));
  }

  private long referrer(RootPath path) {
    long reference = 0;
    for (Step step : path.steps()) {
      reference = references.computeIfAbsent(new Link(reference, step, path.root()), this::define);
    }
    return reference;
  }

  private long define(Link link) {
    Step step = link.step;
    boolean isStatic = step.role() == Step.Role.STATIC;
    boolean isLocal = step.role() == Step.Role.THREAD_LOCAL;
    String owner = isLocal ? "java.lang.ThreadLocal$ThreadLocalMap$Entry" : step.owner();
    String name = isLocal ? "value" : step.field();
    long holder =
        constants.of(
            OLD_OBJECT,
            List.of(link.previous, step.owner(), isStatic, link.root),
            key ->
                Arrays.asList(
                    address(key),
                    constants.type(isStatic ? Class.class.getName() : owner),
                    isStatic ? "Class Name: " + step.owner() : null,
                    link.previous));
    long field =
        step.role() == Step.Role.ELEMENT
            ? 0
            : constants.of(
                OLD_OBJECT + "Field",
                List.of(name, isStatic),
                key -> List.of(name, isStatic ? Modifier.STATIC : 0));
    return constants.of(
        "jdk.types.Reference", List.of(holder, field), key -> List.of(0L, field, holder, 0));
  }

  private long root(RootPath path) {
    List<String> names =
        switch (path.kind()) {
          case STATIC, CLASS_LOADER -> List.of("Class Loader Data", "Global Object Handle");
          case THREAD -> List.of("Threads", "Global Object Handle");
          case LOCAL -> List.of("Threads", "Stack Variable");
          case JNI -> List.of("Global JNI Handles", "Global JNI Handle");
          case FINALIZER -> List.of("Class Loader Data", "Global Object Handle");
          case UNSEEN -> List.of("<unknown>", "<unknown>");
        };
    String description =
        path.root().isEmpty() && !path.steps().isEmpty() ? path.steps().get(0).text() : path.root();
    return constants.of(
        OLD_OBJECT + "GcRoot",
        description,
        key ->
            List.of(
                description,
                constants.text("OldObjectRootSystem", names.get(0)),
                constants.text("OldObjectRootType", names.get(1))));
  }

  private static long address(long key) {
    return key * 8;
  }
}
