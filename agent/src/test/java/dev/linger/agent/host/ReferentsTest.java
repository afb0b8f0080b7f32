package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import org.junit.jupiter.api.Test;

class ReferentsTest {
  private final Object referent = new Object();

  @Test
  void aPhantomReferenceGivesItsReferentUntilItIsCleared() {
    Reference<Object> phantom = new PhantomReference<>(referent, null);
    assertThat(Referents.of(phantom)).isSameAs(referent);

    phantom.clear();
    assertThat(Referents.of(phantom)).isNull();
  }

  @Test
  void theApplicationsOverrideDoesNotRun() {
    Reference<Object> overriding =
        new SoftReference<>(referent) {
          @Override
          public Object get() {
            throw new AssertionError("the application's code ran");
          }
        };

    assertThat(Referents.of(overriding)).isSameAs(referent);
  }
}
