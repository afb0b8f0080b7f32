package dev.linger.analyzer.jdk;

import dev.linger.events.Category;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Step;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedObject;
import jdk.jfr.consumer.RecordedStackTrace;
import org.jspecify.annotations.Nullable;

/**
 * One {@code jdk.OldObjectSample}.
 *
 * @param bornAt in milliseconds since the epoch
 * @param heapUsed after the last collection before that
 */
record Survivor(Site site, @Nullable RootPath path, long bornAt, long heapUsed) {
  /** The JVM writes no more than 200 links. A longer chain is a loop in a damaged file. */
  private static final int LONGEST_CHAIN = 1000;

  private static final String CLASS_NAME = "Class Name: ";
  private static final String THREAD_NAME = "Thread Name: ";
  private static final List<String> CONTAINERS =
      List.of("java.util.", "java.lang.ThreadLocal", "java.lang.ref.");
  private static final Map<String, String> PRIMITIVES =
      Map.of(
          "Z", "boolean", "B", "byte", "C", "char", "S", "short", "I", "int", "J", "long", "F",
          "float", "D", "double");

  static Survivor of(RecordedEvent event) {
    RecordedObject object = Fields.object(event, "object");
    RecordedObject root = Fields.object(event, "root");
    RecordedStackTrace trace = event.getStackTrace();
    List<String> stack =
        trace == null ? List.of() : trace.getFrames().stream().map(Survivor::frame).toList();
    return new Survivor(
        new Site(Category.HEAP, typeOf(object), stack),
        root == null || object == null ? null : path(root, object),
        event.getInstant("allocationTime").toEpochMilli(),
        Fields.number(event, "lastKnownHeapUsage"));
  }

  /**
   * What it is grouped by. With a path, that is the way to the object that owns the first
   * collection on it, whose several collections often hold one leak. Without, it is the code.
   */
  List<String> holder() {
    if (path == null) {
      return List.of(Site.method(site.caller()));
    }
    List<String> names = new ArrayList<>();
    if (!path.root().isEmpty()) {
      names.add(path.root().replaceAll("\\d+", "#"));
    }
    List<Step> fields = path.steps().stream().takeWhile(Step::isNamed).toList();
    fields.stream().limit(Math.max(1, fields.size() - 1)).forEach(step -> names.add(step.text()));
    return names;
  }

  private static String frame(RecordedFrame frame) {
    if (frame.getMethod() == null) {
      return "unknown";
    }
    String method = nameOf(frame.getMethod().getType()) + "." + frame.getMethod().getName();
    return (frame.getLineNumber() < 0 ? method : method + ":" + frame.getLineNumber()).intern();
  }

  /** Follows the referrers up to the first static field or thread, or else to the root. */
  private static RootPath path(RecordedObject root, RecordedObject object) {
    List<Step> steps = new ArrayList<>();
    RecordedObject link = object.getValue("referrer");
    while (link != null && link.getValue("object") != null && steps.size() < LONGEST_CHAIN) {
      RecordedObject owner = link.getValue("object");
      steps.add(0, step(link, owner));
      if (steps.get(0).role() == Step.Role.STATIC) {
        return chain(RootPath.Kind.STATIC, "", steps);
      }
      if (description(owner).startsWith(THREAD_NAME)) {
        return chain(RootPath.Kind.THREAD, thread(owner), steps);
      }
      link = owner.getValue("referrer");
    }
    if (!description(root).startsWith(THREAD_NAME)) {
      return chain(RootPath.Kind.UNSEEN, "JVM root " + root.getString("system"), steps);
    }
    return "Stack Variable".equals(root.getString("type"))
        ? chain(RootPath.Kind.LOCAL, "local variable in " + thread(root), steps)
        : chain(RootPath.Kind.THREAD, thread(root), steps);
  }

  /** A link that repeats, as in a linked list, comes once. */
  private static RootPath chain(RootPath.Kind kind, String root, List<Step> steps) {
    return new RootPath(kind, root, false, steps.stream().distinct().toList());
  }

  private static String thread(RecordedObject described) {
    return "thread " + description(described).substring(THREAD_NAME.length());
  }

  private static String description(RecordedObject object) {
    return Fields.text(object, "description");
  }

  private static Step step(RecordedObject link, RecordedObject owner) {
    String type = typeOf(owner);
    RecordedObject field = link.getValue("field");
    if (type.endsWith("[]")) {
      return new Step(type, "", Step.Role.ELEMENT, 1, false);
    }
    if (field == null || field.getString("name") == null) {
      return new Step(type, "<internal>", Step.Role.IMPLICIT, 1, false);
    }
    String name = field.getString("name");
    String description = description(owner);
    if (Modifier.isStatic(field.getShort("modifiers")) && description.startsWith(CLASS_NAME)) {
      return new Step(description.substring(CLASS_NAME.length()), name, Step.Role.STATIC, 1, false);
    }
    boolean inside = CONTAINERS.stream().anyMatch(type::startsWith);
    return new Step(type, name, inside ? Step.Role.INSIDE : Step.Role.FIELD, 1, false);
  }

  private static String typeOf(@Nullable RecordedObject object) {
    return nameOf(object == null ? null : object.getClass("type"));
  }

  /** A class as Java source spells it. */
  private static String nameOf(@Nullable RecordedClass type) {
    String name = type == null ? "unknown" : type.getName();
    int dimensions = name.lastIndexOf('[') + 1;
    if (!name.startsWith("[")) {
      return name;
    }
    String element = name.substring(dimensions);
    return PRIMITIVES.getOrDefault(element, element.replaceAll("^L|;$", ""))
        + "[]".repeat(dimensions);
  }
}
