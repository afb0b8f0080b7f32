package dev.linger.events.verdict;

import dev.linger.events.Suspect;
import java.util.List;

/**
 * The verdict on one emission.
 *
 * @param floorBytes the smallest steady growth over the run that would have been found
 * @param reasons the evidence for a healthy verdict, or what an inconclusive one lacks
 * @param notes what else the data shows, such as growth that no sample explains
 * @param suspects the leaks, worst first
 * @param earlierFindings leaks found earlier in the run that the present data does not show
 */
public record Assessment(
    Verdict verdict,
    long floorBytes,
    List<String> reasons,
    List<String> notes,
    List<Suspect> suspects,
    List<Suspect> earlierFindings) {}
