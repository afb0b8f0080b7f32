package dev.linger.agent.recording;

import dev.linger.events.Site;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Defines each constant in a chunk once, when it is first used. */
final class Constants {
  private static final Map<String, String> DESCRIPTORS =
      Map.of(
          "boolean", "Z", "byte", "B", "char", "C", "short", "S", "int", "I", "long", "J", "float",
          "F", "double", "D");

  private final Chunk chunk;
  private final Map<String, Map<Object, Long>> keys = new HashMap<>();
  private final Map<String, Bytes> encodedFrames = new HashMap<>();
  private long lastKey;

  Constants(Chunk chunk) {
    this.chunk = chunk;
  }

  long newKey() {
    return ++lastKey;
  }

  /** The key of the constant with this identity. {@code values} is asked only the first time. */
  long of(String type, Object identity, java.util.function.LongFunction<List<?>> values) {
    Map<Object, Long> known = keys.computeIfAbsent(type, unused -> new HashMap<>());
    Long key = known.get(identity);
    if (key == null) {
      key = newKey();
      known.put(identity, key);
      chunk.constant(type, key, values.apply(key));
    }
    return key;
  }

  /** A constant of a type that holds one string. */
  long text(String simpleName, String text) {
    return of("jdk.types." + simpleName, text, key -> List.of(text));
  }

  long thread(long id, String name) {
    return of("java.lang.Thread", List.of(id, name), key -> List.of(name, 0L, name, id, 0L));
  }

  /** Loaders are not recorded, but {@code jfr view} tells application frames by theirs. */
  long type(String name) {
    return of(
        "java.lang.Class",
        name,
        key -> {
          String loader = Site.isPlatform(name) || name.endsWith("]") ? "bootstrap" : "application";
          long loaderKey =
              of(
                  "jdk.types.ClassLoader",
                  loader,
                  unused ->
                      List.of(
                          loader.equals("bootstrap") ? 0L : type(ClassLoader.class.getName()),
                          text("Symbol", loader)));
          String packageName =
              name.endsWith("]")
                  ? ""
                  : name.substring(0, Math.max(0, name.lastIndexOf('.'))).replace('.', '/');
          long packageKey =
              packageName.isEmpty()
                  ? 0
                  : of(
                      "jdk.types.Package",
                      packageName,
                      unused -> List.of(text("Symbol", packageName), 0L, true));
          return List.of(loaderKey, text("Symbol", internalName(name)), packageKey, 0, false);
        });
  }

  private static String internalName(String name) {
    int brackets = name.indexOf('[');
    if (brackets < 0) {
      return name.replace('.', '/');
    }
    String element = name.substring(0, brackets);
    return "[".repeat((name.length() - brackets) / 2)
        + DESCRIPTORS.getOrDefault(element, "L" + element.replace('.', '/') + ";");
  }

  long stack(List<String> frames, boolean truncated) {
    return of(
        "jdk.types.StackTrace",
        frames,
        key -> {
          Bytes written = new Bytes();
          for (String name : frames) {
            written.append(
                encodedFrames.computeIfAbsent(name, one -> new Bytes().values(frame(one))));
          }
          return List.of(truncated, frames.size(), written);
        });
  }

  /** A throwable's stack has no descriptors, and the readers need one, so each method has "()V". */
  private List<?> frame(String frame) {
    String method = Site.method(frame);
    int dot = method.lastIndexOf('.');
    long key =
        of(
            "jdk.types.Method",
            method,
            unused ->
                List.of(
                    type(method.substring(0, dot)),
                    text("Symbol", method.substring(dot + 1)),
                    text("Symbol", "()V"),
                    0,
                    false));
    int line =
        method.length() == frame.length()
            ? -1
            : Integer.parseInt(frame.substring(method.length() + 1));
    return List.of(key, line, 0, text("FrameType", "Unknown"));
  }
}
