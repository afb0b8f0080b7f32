package dev.linger.agent.chains;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.agent.instrument.ClassCatalog;
import org.junit.jupiter.api.Test;

class FieldOffsetsTest {
  @Test
  void onlyReferencesAreKeptOfWhatTheJvmLists() {
    assertThat(JvmFields.references("iJ id/iL owner/i[Bbody/i[[rows/sL ALL/sI COUNT/"))
        .isEqualTo("Oowner/Pbody/Orows/SALL/");
  }

  @Test
  void aReferenceThatSharesItsNameWithANumberIsLeftOut() {
    assertThat(JvmFields.references("iJ a/iL a/iL b/")).isEqualTo("Ob/");
  }

  @Test
  void aRedefinitionDoesNotChangeTheFieldsOfAClassFile() {
    ClassCatalog catalog = new ClassCatalog();
    catalog.add(null, "java/lang/Long", "STYPE/", /* loadedBefore= */ false);
    catalog.add(null, "java/lang/Long", "Ovalue/", /* loadedBefore= */ true);
    assertThat(new FieldOffsets(new ClassFileFields(catalog)).ofInstances(Long.class)).isEmpty();
  }

  @Test
  void theTestOfStaticFieldsFailsIfTheyCannotBeFound() {
    assertThat(new FieldOffsets(type -> "STYPE/").canReadStatics()).isTrue();
    assertThat(new FieldOffsets(type -> null).canReadStatics()).isFalse();
  }
}
