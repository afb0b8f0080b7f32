package dev.linger.analyzer.model;

import java.util.List;
import java.util.Optional;

/**
 * What a heap dump says beyond the search of it.
 *
 * @param bytes its size, unpacked
 * @param objects its instances and arrays, with the garbage
 * @param objectsOfClass those of the class that the user has asked for, or {@code -1}
 * @param loss empty if the dump is whole
 */
public record HeapDump(
    long bytes,
    long objects,
    long classes,
    long objectsOfClass,
    Layout layout,
    Optional<Loss> loss,
    Optional<FailedThread> outOfMemory) {

  /**
   * What the sizes of objects rest on.
   *
   * @param fit the share of a sample of objects that are then as large as the distance to the next
   */
  public record Layout(int headerBytes, int referenceBytes, int alignment, double fit) {}

  /**
   * What is missing.
   *
   * @param cutOff whether its end is. Otherwise it is damaged in the middle.
   * @param unreadBytes what is there, but no whole record
   * @param danglingShare the share of its references that lead to an object that is not there
   */
  public record Loss(boolean cutOff, long unreadBytes, double danglingShare) {}

  /** The thread that ran out of memory. Its name is empty if it is not known. */
  public record FailedThread(String name, List<String> stack) {}
}
