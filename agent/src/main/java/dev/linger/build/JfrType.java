package dev.linger.build;

import java.util.List;

/** A type in a chunk's metadata. */
record JfrType(long id, String name, Kind kind, List<Tag> tags, List<Field> fields) {

  enum Kind {
    VALUE,
    /** A wrapper that readers replace with its one field. */
    SIMPLE,
    ANNOTATION,
    EVENT
  }

  /** How a field holds its value. */
  enum Form {
    INLINE,
    /** As a key into the constant pool of its type. */
    POOLED,
    ARRAY
  }

  /** An annotation. */
  record Tag(String type, List<String> values) {
    static Tag of(String simpleName, String... values) {
      return new Tag("jdk.jfr." + simpleName, List.of(values));
    }
  }

  record Field(String name, String type, Form form, List<Tag> tags) {}
}
