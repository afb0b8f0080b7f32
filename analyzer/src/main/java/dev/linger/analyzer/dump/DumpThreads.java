package dev.linger.analyzer.dump;

import dev.linger.analyzer.hprof.HeapRecords;
import dev.linger.analyzer.hprof.Hprof;
import dev.linger.analyzer.hprof.RecordTable;
import dev.linger.analyzer.model.HeapDump;
import dev.linger.events.RootPath;
import dev.linger.events.heap.Arena;
import dev.linger.events.heap.RootNames;
import dev.linger.events.heap.Threads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The threads of a dump. The record of a thread has its object, its serial number and its stack's,
 * and that of a local variable has an object, its thread's number and the index of a frame.
 */
final class DumpThreads implements Threads {
  private static final int[] LOCALS = {
    HeapRecords.ROOT_JAVA_FRAME,
    HeapRecords.ROOT_JNI_LOCAL,
    HeapRecords.ROOT_NATIVE_STACK,
    HeapRecords.ROOT_THREAD_BLOCK
  };

  /** The JVM puts this frame on top of the thread for which it writes a dump. */
  private static final String OUT_OF_MEMORY = "java.lang.OutOfMemoryError.<init>";

  private final DumpHeap heap;
  private final Hprof file;
  private final RecordTable bySerial;
  private final RecordTable byObject;
  private final List<DumpObject> platform = new ArrayList<>();

  /** How many platform threads have a name, but for its numbers. */
  private final Map<String, Integer> alike = new HashMap<>();

  private final Map<List<String>, List<String>> stacks = new HashMap<>();

  DumpThreads(DumpHeap heap, Arena arena) {
    this.heap = heap;
    file = heap.file;
    long count = heap.index.withTags(HeapRecords.ROOT_THREAD).count();
    bySerial = new RecordTable(arena, count, this::serialAt);
    byObject = new RecordTable(arena, count, position -> file.id(position + 1));
    heap.index.withTags(HeapRecords.ROOT_THREAD).forEach(this::add);
  }

  private void add(long record) {
    bySerial.add(record);
    byObject.add(record);
    DumpObject thread = objectAt(record);
    if (thread != null && !isVirtual(thread) && !thread.type.isProfiler()) {
      platform.add(thread);
      alike.merge(RootPath.holderName(RootNames.thread(nameOf(thread))), 1, Integer::sum);
    }
  }

  private static boolean isVirtual(DumpObject thread) {
    return thread.type.is("java.lang.VirtualThread");
  }

  private @Nullable DumpObject objectAt(long record) {
    return record == RecordTable.NONE ? null : heap.byId(file.id(record + 1));
  }

  private long serialAt(long record) {
    return file.bytes.u4(record + 1 + file.idSize);
  }

  private long lastNumberAt(long record) {
    return file.bytes.u4(record + 5 + file.idSize);
  }

  private long traceAt(long threadRecord) {
    return threadRecord == RecordTable.NONE
        ? RecordTable.NONE
        : file.trace(lastNumberAt(threadRecord));
  }

  List<DumpObject> platform() {
    return platform;
  }

  String nameOf(@Nullable DumpObject thread) {
    return heap.values.text(heap.values.object(thread, "name"));
  }

  @Override
  public List<Entry> ofPlatform() {
    return platform.stream()
        .map(thread -> entry(thread, platformActivity(thread)))
        .filter(entry -> !entry.stack().isEmpty())
        .toList();
  }

  /** From JDK 19 on, the state is in an object of its own. */
  private Activity platformActivity(DumpObject thread) {
    DumpObject holder = heap.values.object(thread, "holder");
    return Activity.of(
        (int)
            heap.values.number(
                heap.values.has(holder, "threadStatus") ? holder : thread, "threadStatus"));
  }

  @Override
  public Entry ofVirtual(Object virtual) {
    DumpObject thread = (DumpObject) virtual;
    return entry(
        thread,
        heap.values.object(thread, "carrierThread") == null ? Activity.WAITS : Activity.RUNS);
  }

  private Entry entry(DumpObject thread, Activity activity) {
    List<String> stack = stack(traceAt(byObject.find(heap.idOf(thread.number))));
    return new Entry(
        thread, nameOf(thread), activity, stacks.computeIfAbsent(stack, first -> first));
  }

  private List<String> stack(long trace) {
    return LongStream.range(0, DEPTH)
        .mapToObj(index -> file.frame(trace, index))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .filter(frame -> !ClassNames.isHidden(frame.type()))
        .dropWhile(frame -> methodOf(frame).equals(OUT_OF_MEMORY))
        .map(frame -> methodOf(frame) + (frame.line() > 0 ? ":" + frame.line() : ""))
        .map(String::intern)
        .toList();
  }

  private static String methodOf(Hprof.Frame frame) {
    return ClassNames.readable(frame.type()) + "." + frame.method();
  }

  /** The thread that ran out of memory. A dump that was cut off may have only its stack. */
  Optional<HeapDump.FailedThread> failed() {
    return file.traces()
        .filter(
            trace ->
                file.frame(trace, 0)
                    .filter(
                        top -> top.method().equals("<init>") && methodOf(top).equals(OUT_OF_MEMORY))
                    .isPresent())
        .mapToObj(
            trace ->
                new HeapDump.FailedThread(
                    nameOf(objectAt(bySerial.find(file.threadOf(trace)))), stack(trace)))
        .findFirst();
  }

  @Override
  public void visitLocals(List<Entry> few, BiConsumer<Entry, Object> visitor) {
    Map<Long, Entry> wanted = new HashMap<>();
    few.forEach(entry -> wanted.put(heap.address(entry.thread()), entry));
    heap.index
        .withTags(LOCALS)
        .forEach(
            record -> {
              Entry entry = wanted.get(heap.address(objectAt(bySerial.find(serialAt(record)))));
              DumpObject value = entry == null ? null : objectAt(record);
              if (entry != null && value != null) {
                visitor.accept(entry, value);
              }
            });
  }

  /** Visits some local variables of all the application's threads, with their names as roots. */
  void visitLocals(Predicate<DumpObject> wanted, BiConsumer<String, DumpObject> visitor) {
    heap.index
        .withTags(LOCALS)
        .forEach(
            record -> {
              DumpObject value = objectAt(record);
              long threadRecord = bySerial.find(serialAt(record));
              DumpObject thread = objectAt(threadRecord);
              if (value != null
                  && wanted.test(value)
                  && (thread == null || !thread.type.isProfiler())) {
                visitor.accept(
                    RootNames.local(
                        value.type.name(), methodAt(record, threadRecord), groupOf(thread)),
                    value);
              }
            });
  }

  private String methodAt(long local, long threadRecord) {
    int tag = file.bytes.u1(local);
    return tag == HeapRecords.ROOT_JAVA_FRAME || tag == HeapRecords.ROOT_JNI_LOCAL
        ? file.frame(traceAt(threadRecord), lastNumberAt(local))
            .map(DumpThreads::methodOf)
            .orElse("")
        : "";
  }

  private String groupOf(@Nullable DumpObject thread) {
    if (thread == null || isVirtual(thread)) {
      return thread == null ? RootNames.SOME_THREAD : RootPath.VIRTUAL_THREAD;
    }
    String own = RootNames.thread(nameOf(thread));
    String group = RootPath.holderName(own);
    return alike.getOrDefault(group, 0) > 1 ? group : own;
  }
}
