package dev.linger.events.heap.walk;

/**
 * What a search for holders finds out beyond sizes and paths.
 *
 * @param type the name of a class whose objects are listed by path, or nothing
 * @param examples how many keys or names of each large holder it copies
 */
public record Questions(Need need, String type, int examples) {
  public static final Questions NONE = new Questions(Need.NONE, "", 0);
  public static final Questions USUAL = new Questions(Need.IF_WORTHWHILE, "", 0);

  /** Whether a search makes an {@link dev.linger.events.Explanation}. */
  enum Need {
    NONE,
    IF_WORTHWHILE,
    ALWAYS
  }

  /** Those of a user who asks what holds the heap. */
  public static Questions asked(String type, int examples) {
    return new Questions(Need.ALWAYS, type, examples);
  }

  public boolean explains() {
    return need != Need.NONE;
  }

  /** Those that are answered, given whether a heap is worth explaining. */
  public Questions given(boolean worthwhile) {
    return need == Need.ALWAYS || worthwhile ? this : NONE;
  }
}
