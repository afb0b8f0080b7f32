package dev.linger.agent.dump.searches;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Sites;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Category;
import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What a search may and may not conclude about a sample. */
class EvidenceTest {
  private final Object object = new Object();
  private final List<Tracked> targets = new ArrayList<>();
  private final Map<Tracked, Reachability.Paths> reached = new HashMap<>();

  private Tracked sample(String type) {
    Tracked sample = new Tracked(Category.HEAP, type, 16, 1024, 0, List::of, "main", 1);
    sample.follow(new WeakReference<>(object), System.identityHashCode(object));
    sample.decode(new Sites(8));
    targets.add(sample);
    return sample;
  }

  private static Reachability.Paths from(String root, boolean current) {
    return new Reachability.Paths(
        new RootPath(RootPath.Kind.LOCAL, root, false, List.of()), null, current);
  }

  private Reachability reachability(long time, boolean exactRoots) {
    return new Reachability(time, -1, true, exactRoots, reached, Set.of());
  }

  @Test
  void aLocalThatWasSeenEarlierGivesAPathAndNoProof() {
    Tracked sample = sample("Order");
    reached.put(sample, from("a local", /* current= */ false));
    sample.judge(reachability(10, false));
    assertThat(sample.liveness()).isEqualTo(Sample.Liveness.UNPROVEN);
    reached.put(sample, from("a local", /* current= */ true));
    sample.judge(reachability(20, false));
    assertThat(sample.liveness()).isEqualTo(Sample.Liveness.PROVEN);
  }

  @Test
  void ofTwoSearchesTheCalmerCountsUnlessOnlyTheOtherFoundAField() {
    Tracked hidden = sample("Session");
    Tracked moved = sample("Order");
    Tracked once = sample("Name");
    Reachability.Paths field =
        new Reachability.Paths(
            new RootPath(RootPath.Kind.THREAD, "thread \"main\"", false, List.of()), null, true);
    Reachability.Paths local = from("a local", true);

    assertThat(
            SearchSequence.merge(
                Map.of(hidden, local, moved, local),
                Map.of(hidden, field, moved, from("another local", true), once, local)))
        .isEqualTo(Map.of(hidden, field, moved, local, once, local));
  }

  @Test
  void onlyAMissWithTheJvmsRootsExplainsASampleAway() {
    Tracked sample = sample("Order");
    sample.judge(reachability(10, false));
    assertThat(sample.mayHaveHiddenRoot(1)).isTrue();
    sample.judge(reachability(20, true));
    assertThat(sample.mayHaveHiddenRoot(1)).isFalse();
  }

  @Test
  void aPartialSearchMissesOnlySamplesOfSitesThatFeedFinishedHoldersAlone() {
    for (int i = 0; i < 10; i++) {
      reached.put(sample("Session"), from("sessions", true));
      reached.put(sample("Name"), from(i == 0 ? "catalogue" : "sessions", true));
    }
    List<Tracked> expired = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      expired.add(sample("Session"));
      List.of("Name", "Unseen").forEach(this::sample);
    }
    assertThat(missedIf(Holder.Accuracy.ESTIMATED, 500)).hasSameElementsAs(expired);
    assertThat(missedIf(Holder.Accuracy.ESTIMATED, 900)).isEmpty();
    assertThat(missedIf(Holder.Accuracy.AT_LEAST, 0)).isEmpty();
  }

  private Set<Tracked> missedIf(Holder.Accuracy accuracy, long estimatedOfThousand) {
    RootPath path = from("catalogue", true).path();
    Holder catalogue =
        new Holder("catalogue", path, 1000, 1, -1, accuracy, List.of(), List.of(), List.of());
    return PartialSearch.missed(
        targets,
        reached,
        new RootSearch.Sums(
            List.of(catalogue),
            1000,
            1,
            estimatedOfThousand,
            0,
            Set.of("sessions"),
            accuracy == Holder.Accuracy.AT_LEAST ? Set.of(catalogue) : Set.of(),
            Map.of(),
            List.of()));
  }
}
