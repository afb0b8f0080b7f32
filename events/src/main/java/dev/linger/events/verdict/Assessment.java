package dev.linger.events.verdict;

import dev.linger.events.Suspect;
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

  /** Makes one in which nothing else grows. */
  public Assessment(
      Verdict verdict,
      long floorBytes,
      List<String> reasons,
      List<String> notes,
      List<Suspect> suspects,
      List<Suspect> earlierFindings) {
    this(verdict, floorBytes, reasons, notes, suspects, earlierFindings, List.of());
  }

  /**
   * A holder or pool that grows.
   *
   * @param reason why it is not called a leak, as a sentence
   */
  public record Growing(Suspect suspect, String reason) {}
}
