package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A second agent that retransforms and redefines classes, as debuggers and APM agents do. */
public final class HotSwap {
  private static Instrumentation instrumentation;

  private HotSwap() {}

  public static void premain(String arguments, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] arguments) throws Exception {
    LeakProfiler.start();
    swap();
    LeakProfiler.stop();
    swap();
    LeakProfiler.start();
    swap();
    for (Class<?> type : List.of(Witness.class, ArrayList.class, Thread.class)) {
      Stream<Object> members =
          Stream.of(type.getDeclaredFields(), type.getDeclaredMethods(), type.getInterfaces())
              .flatMap(Stream::of);
      System.out.println(members.map(Object::toString).sorted().toList());
    }
    Witness.testify();
  }

  private static void swap() throws Exception {
    for (Class<?> type : List.of(Witness.class, ArrayList.class)) {
      instrumentation.retransformClasses(type);
      instrumentation.redefineClasses(new ClassDefinition(type, Sandbox.bytesOf(type)));
    }
  }
}
