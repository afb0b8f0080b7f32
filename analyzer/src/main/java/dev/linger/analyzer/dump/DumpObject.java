package dev.linger.analyzer.dump;

import org.jspecify.annotations.Nullable;

/** Stands for an object of a dump. One is made each time that a reference is followed. */
final class DumpObject {
  /** Its place in the order of addresses. */
  final long number;

  final DumpClass type;

  /**
   * Where an array's elements begin, or where an instance's fields end. Those of a superclass come
   * last, so only from the end do they have the same offset in all subclasses.
   */
  final long base;

  final int length;

  /** The class that it stands for, if it is a {@code Class}. */
  final @Nullable DumpClass represented;

  DumpObject(long number, DumpClass type, long base, int length, @Nullable DumpClass represented) {
    this.number = number;
    this.type = type;
    this.base = base;
    this.length = length;
    this.represented = represented;
  }
}
