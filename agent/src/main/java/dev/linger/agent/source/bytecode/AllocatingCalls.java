package dev.linger.agent.source.bytecode;

import net.bytebuddy.jar.asm.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The JDK methods whose objects come from no {@code new} instruction once they are compiled, or
 * ever. Their callers get the hook and their bodies none, so each object counts once.
 */
final class AllocatingCalls {
  private static final String ARRAYS = "java/util/Arrays";
  private static final String CONCAT = "java/lang/StringConcatHelper";
  private static final String UNSAFE = "jdk/internal/misc/Unsafe";

  private AllocatingCalls() {}

  static boolean mayAllocate(String name) {
    return switch (name) {
      case "clone",
          "copyOf",
          "copyOfRange",
          "newInstance",
          "newInstance0",
          "allocateInstance",
          "allocateUninitializedArray",
          "simpleConcat",
          "doConcat" ->
          true;
      default -> false;
    };
  }

  /** The hook for the result of a call from the class {@code caller}, if it is a new object. */
  static @Nullable String hookFor(String caller, String owner, String name, String descriptor) {
    return switch (name) {
      case "clone" ->
          descriptor.equals("()Ljava/lang/Object;")
                  && (owner.equals("java/lang/Object") || owner.startsWith("["))
              ? "any"
              : null;
      case "copyOf", "copyOfRange" -> owner.equals(ARRAYS) ? "array" : null;
      case "newInstance" ->
          !owner.equals("java/lang/reflect/Array")
              ? null
              : descriptor.contains("[I") ? "nested" : "any";
      case "newInstance0" -> owner.startsWith("jdk/internal/reflect/") ? "object" : null;
      case "allocateInstance" ->
          !owner.equals(UNSAFE)
              ? null
              : caller.startsWith("java/lang/invoke/") ? "constructed" : "object";
      case "allocateUninitializedArray" -> owner.equals(UNSAFE) ? "any" : null;
      case "simpleConcat", "doConcat" ->
          owner.equals(CONCAT) && !caller.equals(CONCAT) ? "object" : null;
      default -> null;
    };
  }

  /** Whether a call site makes an object each time: a concatenation or a capturing lambda. */
  static boolean allocates(Handle bootstrap, String descriptor) {
    return !descriptor.startsWith("()")
        && (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
            || bootstrap.getOwner().equals("java/lang/invoke/StringConcatFactory"));
  }

  /** Whether all that a method allocates is counted by its callers. */
  static boolean countedByCallers(String owner, String method) {
    return owner.equals(UNSAFE) || (owner.equals(ARRAYS) && method.startsWith("copyOf"));
  }

  /** Whether a class's objects of one type are counted by its callers. */
  static boolean newCountedByCallers(String owner, String type) {
    return owner.equals(CONCAT) && type.equals("java/lang/String");
  }
}
