package dev.linger.agent.chains.roots;

import dev.linger.agent.chains.fields.FieldOffsets;
import dev.linger.events.heap.HeapClass;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import jdk.internal.misc.Unsafe;

/**
 * Finds the virtual threads of executors, through the JDK's weak list of those. An executor is
 * often held by a local variable alone, so the walk meets its threads only after the one pause in
 * which their stacks could have been listed.
 */
public final class ThreadContainers {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private ThreadContainers() {}

  public static void forEachVirtualThread(FieldOffsets fields, Consumer<Thread> visitor) {
    Module base = Object.class.getModule();
    Class<?> registry = Class.forName(base, "jdk.internal.vm.ThreadContainers");
    Class<?> virtual = Class.forName(base, "java.lang.VirtualThread");
    if (registry == null || virtual == null) {
      return;
    }
    for (Object entry : elements(registry, fields.ofClass(registry))) {
      Object container = entry instanceof Reference<?> weak ? weak.get() : null;
      for (Object member :
          container == null
              ? List.of()
              : elements(container, fields.ofInstances(container.getClass()))) {
        if (virtual.isInstance(member)) {
          visitor.accept((Thread) member);
        }
      }
    }
  }

  /** Those of the concurrent sets in some fields, which can be read without a lock. */
  private static List<Object> elements(Object owner, List<HeapClass.Field> fields) {
    List<Object> elements = new ArrayList<>();
    for (HeapClass.Field field : fields) {
      if (UNSAFE.getReference(owner, field.offset())
          instanceof ConcurrentHashMap.KeySetView<?, ?> set) {
        elements.addAll(set);
      }
    }
    return elements;
  }
}
