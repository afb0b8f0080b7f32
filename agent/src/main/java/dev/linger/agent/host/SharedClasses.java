package dev.linger.agent.host;

import java.util.List;

/**
 * The JDK's classes that both a dump and an ordinary application need. A class whose initialiser
 * runs out of memory is broken for good, for everyone, so Linger must not be the first to use one
 * of them when the heap is full.
 */
public final class SharedClasses {
  private static final List<String> NAMES =
      List.of(
          "java.lang.runtime.ObjectMethods",
          "java.lang.CharacterData00",
          "java.lang.StackTraceElement$HashedModules",
          "java.lang.annotation.RetentionPolicy",
          "java.lang.invoke.DirectMethodHandle$EnsureInitialized",
          "java.lang.invoke.MethodHandleImpl$CountingWrapper",
          "java.lang.invoke.MethodHandleImpl$Makers",
          "java.lang.reflect.Proxy",
          "java.lang.reflect.Proxy$ProxyBuilder",
          "java.lang.reflect.ProxyGenerator",
          "java.nio.file.StandardCopyOption",
          "java.time.Instant",
          "java.util.Base64$Encoder",
          "java.util.Collections$ReverseComparator",
          "java.util.Comparators$NaturalOrderComparator",
          "java.util.Formatter",
          "java.util.Formatter$Flags",
          "java.util.OptionalInt",
          "java.util.StringJoiner",
          "java.util.stream.MatchOps$MatchKind",
          "java.util.stream.Nodes",
          "jdk.internal.math.FDBigInteger",
          "jdk.internal.math.FormattedFloatingDecimal",
          "sun.invoke.util.ValueConversions");

  private SharedClasses() {}

  /** Initialises them, while there is room. */
  public static void initialise() {
    for (String name : NAMES) {
      try {
        Class.forName(name, true, null);
      } catch (ClassNotFoundException e) {
        // This release of the JDK does without it.
      }
    }
  }
}
