package dev.linger.agent.chains;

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

  boolean explains() {
    return need != Need.NONE;
  }

  /** Those that are answered in a heap with this much memory. */
  Questions given(SearchMemory memory) {
    return need == Need.ALWAYS || memory.isWorthExplaining() ? this : NONE;
  }
}
