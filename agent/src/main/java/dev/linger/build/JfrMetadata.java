package dev.linger.build;

import dev.linger.agent.recording.Bytes;
import dev.linger.agent.recording.ChunkTypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Encodes types as a chunk's metadata: a table of strings, then a tree of elements. The build does
 * it, since reading annotations makes the JVM generate and compile classes.
 */
public final class JfrMetadata {
  private final Map<String, JfrType> types;
  private final Map<String, Integer> strings = new LinkedHashMap<>();
  private final Bytes tree = new Bytes();

  private JfrMetadata(Map<String, JfrType> types) {
    this.types = types;
  }

  /** Writes the resources of {@link ChunkTypes} into the folder with this path. */
  public static void main(String[] arguments) throws IOException {
    Map<String, JfrType> types = JfrSchema.types();
    Files.write(Path.of(arguments[0], ChunkTypes.METADATA), encode(types).toByteArray());
    Files.writeString(Path.of(arguments[0], ChunkTypes.NAMES), String.join("\n", types.keySet()));
  }

  private static Bytes encode(Map<String, JfrType> types) {
    JfrMetadata metadata = new JfrMetadata(types);
    metadata.element("root", Map.of(), 2);
    metadata.element("metadata", Map.of(), types.size());
    types.values().forEach(metadata::type);
    // The order of Map.of changes from run to run, and two builds must give the same bytes.
    metadata.element("region", new TreeMap<>(Map.of("locale", "en", "gmtOffset", "0")), 0);
    Bytes all = new Bytes().number(metadata.strings.size());
    metadata.strings.keySet().forEach(all::string);
    return all.append(metadata.tree);
  }

  private void type(JfrType type) {
    Map<String, String> attributes = new LinkedHashMap<>();
    attributes.put("name", type.name());
    switch (type.kind()) {
      case SIMPLE -> attributes.put("simpleType", "true");
      case ANNOTATION -> attributes.put("superType", "java.lang.annotation.Annotation");
      case EVENT -> attributes.put("superType", "jdk.jfr.Event");
      case VALUE -> {}
    }
    attributes.put("id", Long.toString(type.id()));
    element("class", attributes, type.fields().size() + type.tags().size());
    type.fields().forEach(this::field);
    type.tags().forEach(this::tag);
  }

  private void field(JfrType.Field field) {
    Map<String, String> attributes = new LinkedHashMap<>();
    attributes.put("name", field.name());
    attributes.put("class", Long.toString(named(field.type()).id()));
    switch (field.form()) {
      case POOLED -> attributes.put("constantPool", "true");
      case ARRAY -> attributes.put("dimension", "1");
      case INLINE -> {}
    }
    element("field", attributes, field.tags().size());
    field.tags().forEach(this::tag);
  }

  private void tag(JfrType.Tag tag) {
    JfrType type = named(tag.type());
    Map<String, String> attributes = new LinkedHashMap<>();
    attributes.put("class", Long.toString(type.id()));
    for (int i = 0; i < tag.values().size(); i++) {
      attributes.put(
          type.fields().get(0).form() == JfrType.Form.ARRAY ? "value-" + i : "value",
          tag.values().get(i));
    }
    element("annotation", attributes, 0);
  }

  private JfrType named(String name) {
    return Objects.requireNonNull(types.get(name), name);
  }

  private void element(String name, Map<String, String> attributes, int children) {
    tree.number(index(name)).number(attributes.size());
    attributes.forEach((key, value) -> tree.number(index(key)).number(index(value)));
    tree.number(children);
  }

  private int index(String text) {
    return strings.computeIfAbsent(text, key -> strings.size());
  }
}
