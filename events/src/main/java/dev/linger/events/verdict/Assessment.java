package dev.linger.events.verdict;

import dev.linger.events.Suspect;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.judge.Verdict;
import java.util.List;

/**
 * The verdict on one emission.
 *
 * @param floorBytes no site or holder but those named has grown steadily by more than this
 * @param reasons the evidence for a healthy verdict, or else what keeps the rest of the JVM from
 *     being healthy
 * @param notes what else the data shows, such as fragmentation
 * @param suspects the leaks, worst first
 * @param earlierFindings leaks that the agent has reported, and whose memory has since been
 *     released
 * @param growing what grows and is not called a leak, fastest first
 */
public record Assessment(
    Verdict verdict,
    long floorBytes,
    List<String> reasons,
    List<String> notes,
    List<Suspect> suspects,
    List<Suspect> earlierFindings,
    List<Growing> growing) {

  /**
   * A holder or pool that grows.
   *
   * @param reason why it is not called a leak, as a sentence
   * @param undecided whether it may yet be one
   */
  public record Growing(Suspect suspect, String reason, boolean undecided) {}

  /** What grows, and is neither a leak nor shown to be none. */
  public List<Suspect> undecided() {
    return Lists.map(Lists.filter(growing, Growing::undecided), Growing::suspect);
  }
}
