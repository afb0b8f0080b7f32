package dev.linger.analyzer.dump;

import java.util.ArrayList;
import java.util.List;

/**
 * How a JVM lays its objects out, which a dump does not state.
 *
 * @param packsFields whether a class's fields use the gaps after its superclass's, as from JDK 15
 * @param packsArrays whether elements may begin in the middle of a word, as from JDK 22
 */
record ObjectLayout(
    int headerBytes, int referenceBytes, int alignment, boolean packsFields, boolean packsArrays) {
  static final ObjectLayout USUAL = new ObjectLayout(12, 4, 8, true, false);

  /** Those that a JVM with ids of a size can have, the likeliest first. */
  static List<ObjectLayout> candidates(int idSize, int alignment) {
    List<ObjectLayout> all = new ArrayList<>();
    for (int header : idSize == 4 ? List.of(8) : List.of(12, 16, 8)) {
      for (int reference : idSize == 4 ? List.of(4) : List.of(4, 8)) {
        for (boolean packsFields : List.of(true, false)) {
          all.add(new ObjectLayout(header, reference, alignment, packsFields, header == 8));
          all.add(new ObjectLayout(header, reference, alignment, packsFields, header != 8));
        }
      }
    }
    return all;
  }

  long aligned(long bytes) {
    return roundUp(bytes, alignment);
  }

  long afterSuperclass(long end) {
    return packsFields ? end : roundUp(end, referenceBytes);
  }

  long ofArray(int elementBytes, int length) {
    long start = roundUp(headerBytes + 4L, packsArrays ? elementBytes : Long.BYTES);
    return aligned(start + (long) elementBytes * length);
  }

  private static long roundUp(long bytes, int powerOfTwo) {
    return (bytes + powerOfTwo - 1) & -powerOfTwo;
  }
}
