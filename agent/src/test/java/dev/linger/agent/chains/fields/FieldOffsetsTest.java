package dev.linger.agent.chains.fields;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.agent.chains.ReflectedHeap;
import dev.linger.agent.instrument.ClassCatalog;
import dev.linger.events.heap.HeapClass;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;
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
    assertThat(ReflectedHeap.access().fields.canReadStatics()).isTrue();
    assertThat(new FieldOffsets(type -> "STYPE/").canReadStatics()).isFalse();
    assertThat(new FieldOffsets(type -> null).canReadStatics()).isFalse();
  }

  @Test
  void staticFieldsAreWhereReflectionSaysInEveryClassOfJavaUtil() throws Exception {
    FieldOffsets fields = ReflectedHeap.access().fields;
    int checked = 0;
    try (Stream<Path> files = Files.walk(Path.of(URI.create("jrt:/java.base/java/util")))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        String name = file.toString().replaceAll(".*/java.base/|\\.class$", "").replace('/', '.');
        Class<?> type = Class.forName(name, false, null);
        for (HeapClass.Field field : fields.ofClass(type)) {
          assertThat((long) field.offset())
              .as("%s.%s", name, field.name())
              .isEqualTo(Unsafe.getUnsafe().staticFieldOffset(type.getDeclaredField(field.name())));
          checked++;
        }
      }
    }
    assertThat(checked).isGreaterThan(100);
  }

  @Test
  void aStaticReferenceKeepsItsPlaceWhateverItsName() {
    assertThat(JvmFields.references("sJ a/sL a/sL b/")).isEqualTo("Sa/Sb/");
  }
}
