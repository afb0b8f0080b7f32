package dev.linger.analyzer.format;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A JSON object whose members keep their order. */
final class Json {
  private static final Gson GSON = new GsonBuilder().serializeNulls().create();

  /** Gson escapes markup and ASCII's controls. These are the others that a terminal acts on. */
  private static final Pattern ACTIVE =
      Pattern.compile("[\\x7f-\\x9f\\p{Cs}\\u202a-\\u202e\\u2066-\\u2069]");

  private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

  Json put(String name, @Nullable Object value) {
    members.put(name, value);
    return this;
  }

  /** A figure, for which a negative value means that it is not known. */
  Json figure(String name, long value) {
    return put(name, value < 0 ? null : value);
  }

  /** A text, for which an empty one means that it is not known. */
  Json text(String name, String value) {
    return put(name, value.isEmpty() ? null : value);
  }

  Map<String, @Nullable Object> members() {
    return members;
  }

  String pretty() {
    return inert(GSON.newBuilder().setPrettyPrinting().create().toJson(members)) + "\n";
  }

  /** On one line, and safe inside an HTML script element. */
  String compact() {
    return inert(GSON.toJson(members));
  }

  private static String inert(String json) {
    return ACTIVE.matcher(json).replaceAll(c -> "\\\\u%04x".formatted(c.group().codePointAt(0)));
  }
}
