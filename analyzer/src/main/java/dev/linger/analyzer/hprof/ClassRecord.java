package dev.linger.analyzer.hprof;

import java.util.ArrayList;
import java.util.List;

/** The record of one class. Its methods give positions in the file. */
public final class ClassRecord {
  /**
   * A field that the class declares.
   *
   * @param at for a static one, where its value is; for another, how far into the class's part of
   *     an instance
   */
  public record Field(long nameId, ValueType type, long at) {}

  private final Hprof file;
  private final long position;
  private final long statics;
  private final long fields;

  public ClassRecord(Hprof file, long position) {
    this.file = file;
    this.position = position;
    statics = afterValues(endOfReferences() + 2L * file.idSize + 4, 2);
    fields = afterValues(statics, file.idSize);
  }

  /** Passes a count, and so many keys with a type and a value each. */
  private long afterValues(long countAt, int keyBytes) {
    long at = countAt + 2;
    for (int left = file.bytes.u2(countAt); left > 0; left--) {
      at += keyBytes + 1 + typeAt(at + keyBytes).bytes(file.idSize);
    }
    return at;
  }

  private ValueType typeAt(long at) {
    return ValueType.of(file.bytes.u1(at));
  }

  public long position() {
    return position;
  }

  long end() {
    return fields + 2 + file.bytes.u2(fields) * (file.idSize + 1L);
  }

  public long id() {
    return file.id(position + 1);
  }

  public long parentId() {
    return file.id(position + 5 + file.idSize);
  }

  public long loaderId() {
    return file.id(position + 5 + 2L * file.idSize);
  }

  /** Where the ids of its loader, its signers and its protection domain end. */
  public long endOfReferences() {
    return position + 5 + 5L * file.idSize;
  }

  public List<Field> staticFields() {
    List<Field> all = new ArrayList<>();
    for (long at = statics + 2; at < fields; ) {
      Field field = new Field(file.id(at), typeAt(at + file.idSize), at + file.idSize + 1);
      all.add(field);
      at = field.at() + field.type().bytes(file.idSize);
    }
    return all;
  }

  public List<Field> instanceFields() {
    List<Field> all = new ArrayList<>();
    long offset = 0;
    for (long at = fields + 2, end = end(); at < end; at += file.idSize + 1) {
      ValueType type = typeAt(at + file.idSize);
      all.add(new Field(file.id(at), type, offset));
      offset += type.bytes(file.idSize);
    }
    return all;
  }
}
