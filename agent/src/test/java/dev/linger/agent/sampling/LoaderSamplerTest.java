package dev.linger.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.agent.host.Clock;
import dev.linger.events.Category;
import dev.linger.events.Sample;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;

class LoaderSamplerTest {
  private static final int FILE = 1_488;
  private static final long NOMINAL = 2_000;

  private final LoaderSampler sampler = new LoaderSampler(new Clock());
  private final Sites sites = new Sites(64);
  private final List<Loader> kept = new ArrayList<>();

  private final class Loader extends ClassLoader {
    Loader() {
      super(null);
      kept.add(this);
    }

    Class<?> generate(String name) {
      ClassWriter writer = new ClassWriter(0);
      writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
      byte[] bytes = writer.toByteArray();
      Class<?> type = defineClass(name, bytes, 0, bytes.length);
      sampler.listener().accept(type, FILE);
      sampler.admit(sites);
      return type;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return name.startsWith("java.") ? super.findClass(name) : generate(name);
    }
  }

  private List<Sample> samples(Category category) {
    sampler.compact(0, 0, new DeathHistory());
    return sampler.snapshot(Long.MAX_VALUE).stream()
        .filter(sample -> sample.site().category() == category)
        .toList();
  }

  private long bytes(Category category) {
    return samples(category).stream().mapToLong(Sample::weight).sum();
  }

  @Test
  void classesThatPileUpInOneLoaderCountByThemselvesAndNotForIt() {
    Loader loader = new Loader();
    for (char letter = 'g'; letter <= 'z'; letter++) {
      loader.generate("Shop$Gen$" + letter + letter);
    }

    assertThat(samples(Category.CLASSES))
        .extracting(sample -> sample.site().type())
        .containsOnly("Shop$Gen$*");
    assertThat(bytes(Category.CLASSES)).isEqualTo(20 * NOMINAL);
    assertThat(bytes(Category.CLASS_LOADER)).isLessThan(NOMINAL);
  }

  @Test
  void theSameClassesInManyLoadersCountForTheLoaders() {
    for (int i = 0; i < 200; i++) {
      (i % 20 == 0 ? new Loader() : kept.get(kept.size() - 1)).generate("Gen" + i);
    }

    assertThat(samples(Category.CLASSES)).isEmpty();
    assertThat(samples(Category.CLASS_LOADER))
        .hasSize(10)
        .extracting(Sample::length)
        .containsOnly(20);
    assertThat(bytes(Category.CLASS_LOADER)).isCloseTo(200 * NOMINAL, withinPercentage(5));
  }

  @Test
  void classesThatAreAskedForByNamePileUpOnlyIfTheirNamesRepeat() throws ClassNotFoundException {
    Loader loader = new Loader();
    for (char letter = 'G'; letter <= 'Z'; letter++) {
      loader.loadClass("Service" + letter);
      loader.loadClass("Rule" + (int) letter);
    }

    assertThat(samples(Category.CLASSES))
        .hasSize(20)
        .extracting(sample -> sample.site().family())
        .containsOnly("Rule*");
  }
}
