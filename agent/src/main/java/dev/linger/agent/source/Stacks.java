package dev.linger.agent.source;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rules for the frames of any source. */
public final class Stacks {
  /** Stands for frames that were left out. */
  public static final String GAP = "...";

  /** Below this depth a stack keeps only its innermost frames. */
  private static final int ROOM_FOR_GAPS = 16;

  private static final String OWN =
      Stacks.class.getModule().isNamed() ? "dev.linger.agent." : "dev.linger.agent.boot.";

  private Stacks() {}

  /** A frame as {@code class.method:line}, interned. */
  public static String frame(StackTraceElement element) {
    String method = element.getClassName() + "." + element.getMethodName();
    return (element.getLineNumber() < 0 ? method : method + ":" + element.getLineNumber()).intern();
  }

  /** Whether Linger's own code is on a stack, so that what it allocates is no application's. */
  public static boolean isOwn(List<String> frames) {
    for (int i = 0; i < frames.size(); i++) {
      if (frames.get(i).startsWith(OWN)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Shortens a stack to a depth. It keeps both ends, and from the middle the innermost frame of
   * each library that the inner end lacks. The user's own code is one of those, however deep it
   * lies.
   */
  public static List<String> cut(List<String> frames, int depth) {
    if (frames.size() <= depth) {
      return frames;
    }
    if (depth < ROOM_FOR_GAPS) {
      return frames.subList(0, depth);
    }
    int outer = depth / 8;
    int end = frames.size() - outer;
    List<Integer> entries = firstOfEachLibrary(frames, depth / 2, end);
    // Each of those may take a gap with it, and the outer end takes one.
    int room = depth - outer - 1;
    entries = entries.subList(0, Math.min(entries.size(), (room - depth / 2) / 2));
    int inner = room - 2 * entries.size();
    List<String> kept = new ArrayList<>(frames.subList(0, inner));
    int next = inner;
    for (int entry : entries) {
      if (entry > next) {
        kept.add(GAP);
      }
      if (entry >= next) {
        kept.add(frames.get(entry));
        next = entry + 1;
      }
    }
    if (next < end) {
      kept.add(GAP);
    }
    kept.addAll(frames.subList(end, frames.size()));
    return kept;
  }

  /** Where each library first occurs, for those that first do between two indexes. */
  private static List<Integer> firstOfEachLibrary(List<String> frames, int from, int to) {
    Set<String> seen = new HashSet<>();
    List<Integer> firsts = new ArrayList<>();
    String library = GAP;
    for (int i = 0; i < to; i++) {
      if (!frames.get(i).startsWith(library)) {
        library = library(frames.get(i));
        if (seen.add(library) && i >= from) {
          firsts.add(i);
        }
      }
    }
    return firsts;
  }

  /** A frame's first two names, such as {@code org.hibernate.}. */
  private static String library(String frame) {
    int first = frame.indexOf('.');
    int second = frame.indexOf('.', first + 1);
    return frame.substring(0, Math.max(first, second) + 1);
  }
}
