package dev.linger.analyzer.explain;

import dev.linger.events.State;
import java.util.Comparator;
import java.util.List;

/** Picks the few states that say whether a holder's entries should be gone. */
final class TellingStates {
  private static final int MOST = 2;

  /** A state tells only if most entries are in it. */
  private static final double MAJORITY = 0.6;

  private static final String ENDED =
      "(?i).*(closed|cancel|done|finished|complete|expired|disposed|destroyed|terminated|stopped"
          + "|released|removed|deleted|dead|failed|aborted|disconnected|shutdown|ended|invalid).*";
  private static final String ALIVE =
      "(?i)_?(is)?(open|active|alive|connected|running|valid|live|inUse)";

  private static final String FORMER = "(?i)_?(prev|last|old|initial).*";

  private TellingStates() {}

  /**
   * Those whose names say that an entry has ended come first. Otherwise a state tells if a few
   * entries are not in it, since those are likely the ones still in use, or if it is an enum's in a
   * field that is called a state, provided that its class is one of the commonest.
   */
  static List<State> of(List<State> states) {
    long entries = states.stream().mapToLong(State::of).max().orElse(0);
    return states.stream()
        .filter(
            state ->
                (double) state.objects() >= MAJORITY * (double) state.of()
                    && !state.value().equals("null"))
        .filter(state -> !state.field().matches(FORMER))
        .filter(
            state ->
                hasEnded(state)
                    || (10 * state.of() >= entries
                        && (isNamedState(state) || hasExceptions(state))))
        .sorted(Comparator.comparing(state -> !hasEnded(state)))
        .limit(MOST)
        .toList();
  }

  private static boolean hasEnded(State state) {
    return switch (state.value()) {
      case "true" -> state.field().matches(ENDED);
      case "false" -> state.field().matches(ALIVE);
      default -> state.value().matches(ENDED);
    };
  }

  private static boolean isNamedState(State state) {
    return state.field().matches("(?i).*(state|status|phase)")
        && !state.value().matches("true|false");
  }

  /** Most flags are false in most objects, and a single exception is often a special entry. */
  private static boolean hasExceptions(State state) {
    return state.of() - state.objects() > 1 && !state.value().equals("false");
  }
}
