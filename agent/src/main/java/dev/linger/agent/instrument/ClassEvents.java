package dev.linger.agent.instrument;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Has the C library pass only the few classes that have hooks to the transformer. The JDK would
 * copy every class file onto the heap and call Java, on the thread that loads it. Where that thread
 * is short of heap or stack, the JDK then prints an assertion.
 */
final class ClassEvents {
  private final Transformer transformer;

  private ClassEvents(Transformer transformer) {
    this.transformer = transformer;
  }

  /** Call it once. False if the JVM refuses. */
  static boolean passTargetsTo(Transformer transformer) {
    String endings = String.join("\0", Transformer.targetEndings());
    return new ClassEvents(transformer).listen(endings.getBytes(StandardCharsets.US_ASCII));
  }

  /** The C library calls this. A source that hooks every class gets them all from the JDK. */
  @SuppressWarnings("UnusedMethod")
  private byte @Nullable [] rewrite(String name, byte[] classFile) {
    return transformer.hooksEveryClass()
        ? null
        : transformer.transform(null, null, name, null, null, classFile);
  }

  private native boolean listen(byte[] endingsOfNames);

  /** Gives 0, or JVMTI's error. */
  static native int retransform(Class<?>[] classes);
}
