package dev.linger.agent.sampling;

import static dev.linger.agent.sampling.RootPaths.by;
import static dev.linger.agent.sampling.RootPaths.field;
import static dev.linger.agent.sampling.RootPaths.local;
import static dev.linger.agent.sampling.RootPaths.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.RootPath;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LifeEvidenceTest {
  private static final long BORN = 100;
  private static final RootPath OPEN = field("OPEN", 1_000);

  private final LifeEvidence evidence = new LifeEvidence(BORN);

  private void reachedAt(long time, RootPath path) {
    evidence.inspected(
        search(time, Map.of()), by(path), /* covered= */ true, /* survivedNow= */ false);
  }

  private void missedAt(long time) {
    evidence.inspected(search(time, Map.of()), null, /* covered= */ true, /* survivedNow= */ false);
  }

  @Test
  void aYoungCollectionProvesNothingAndAWholeOneDoes() {
    evidence.survivedYoungCollection(200);
    assertThat(evidence.isProven()).isFalse();
    evidence.survivedWholeCollection(300);
    assertThat(evidence.isProven()).isTrue();
  }

  @Test
  void theLatestSearchDecides() {
    reachedAt(200, OPEN);
    assertThat(evidence.isProven()).isTrue();
    missedAt(300);
    assertThat(evidence.isProven()).isFalse();
    assertThat(evidence.isMissed()).isTrue();
    reachedAt(400, OPEN);
    assertThat(evidence.isProven()).isTrue();
  }

  @Test
  void aSearchCannotMissWhatWasBornLaterOrLayOutsideIt() {
    missedAt(BORN - 1);
    evidence.inspected(search(200, Map.of()), null, /* covered= */ false, /* survivedNow= */ false);

    assertThat(evidence.isMissed()).isFalse();
  }

  @Test
  void whatSurvivesAWholeCollectionAfterAMissHasAnUnseenRootAndIsNotMissedAgain() {
    missedAt(200);
    evidence.survivedWholeCollection(300);
    missedAt(400);

    assertThat(evidence.hasUnseenRoot()).isTrue();
    assertThat(evidence.isProven()).isTrue();
  }

  @Test
  void aCollectionThatBeganBeforeAMissDoesNotUndoIt() {
    missedAt(300);
    evidence.survivedWholeCollection(200);

    assertThat(evidence.isMissed()).isTrue();
    assertThat(evidence.hasUnseenRoot()).isFalse();
  }

  @Test
  void itDiedBetweenTheLastSignOfLifeAndTheFirstMiss() {
    reachedAt(200, OPEN);
    missedAt(300);
    evidence.survivedYoungCollection(400);
    missedAt(500);

    assertThat(evidence.deathTime(900, 0)).isEqualTo(200);
    assertThat(evidence.deathTime(900, 1)).isEqualTo(300);
  }

  @Test
  void oneSearchThatFindsALocalProvesLifeAndLeavesTheFieldAsTheHolder() {
    reachedAt(200, OPEN);
    missedAt(250);
    reachedAt(300, local("HashMap.resize"));

    assertThat(evidence.path()).isEqualTo(OPEN);
    assertThat(evidence.isProven()).isTrue();
  }

  @Test
  void twoSearchesInARowThatFindALocalReplaceTheField() {
    reachedAt(200, OPEN);
    reachedAt(300, local("Batch.run"));
    reachedAt(400, local("Batch.run"));

    assertThat(evidence.path()).isEqualTo(local("Batch.run"));
  }

  @Test
  void aFieldBetweenTwoLocalsStaysTheHolder() {
    reachedAt(200, OPEN);
    reachedAt(300, local("HashMap.resize"));
    reachedAt(400, OPEN);
    reachedAt(500, local("HashMap.resize"));

    assertThat(evidence.path()).isEqualTo(OPEN);
  }

  @Test
  void aLocalIsTheHolderAtOnceIfNoFieldHeldTheObjectStrongly() {
    reachedAt(200, local("Batch.read"));
    assertThat(evidence.path()).isEqualTo(local("Batch.read"));
    reachedAt(300, new RootPath(OPEN.kind(), OPEN.root(), /* soft= */ true, OPEN.steps()));
    reachedAt(400, local("Batch.run"));
    assertThat(evidence.path()).isEqualTo(local("Batch.run"));
  }

  @Test
  void anotherFieldIsTheHolderAtOnce() {
    reachedAt(200, OPEN);
    reachedAt(300, field("CLOSED", 1_000));

    assertThat(evidence.path()).isEqualTo(field("CLOSED", 1_000));
  }
}
