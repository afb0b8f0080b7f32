package dev.linger.programs.hardening;

import java.lang.ref.Reference;
import java.util.Collection;

/** What programs need to know about their own heap. */
final class Heap {
  private Heap() {}

  /** How many of the objects are left after up to ten seconds of collections. */
  static long survivors(Collection<? extends Reference<?>> references) throws InterruptedException {
    long left = references.size();
    for (int i = 0; i < 40 && left > 0; i++) {
      System.gc();
      Thread.sleep(250);
      left = references.stream().filter(reference -> !reference.refersTo(null)).count();
    }
    return left;
  }
}
