package dev.linger.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.linger.agent.dump.warmup.OwnClasses;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarRewriterTest {
  private static final String PROGRAM =
      """
      record Key(String name, long size, double share, char mark, List<String> parts) {}
      interface Named { default Supplier<String> name() { return () -> "of " + (this != null); } }
      private int calls;
      private int twice(int number) { calls++; return 2 * number; }
      public static Object run() {
        Sample sample = new Sample();
        long captured = 7;
        IntToLongFunction widens = sample::twice;
        Function<Integer, Object> boxes = sample::twice;
        IntConsumer discards = sample::twice;
        discards.accept(0);
        ToDoubleFunction<Map.Entry<String, Long>> unboxes = Map.Entry::getValue;
        Function<String, StringBuilder> constructs = StringBuilder::new;
        IntFunction<long[]> makesArray = long[]::new;
        Map<Key, Integer> counts = new LinkedHashMap<>();
        for (String name : Arrays.asList("a", null, "a", null, "b")) {
          counts.merge(new Key(name, captured, Double.NaN, 'x', List.of("p")), 1, Integer::sum);
        }
        return List.of(
            widens.applyAsLong(2), boxes.apply(3), unboxes.applyAsDouble(Map.entry("", 4L)),
            constructs.apply("5").toString(), makesArray.apply(6).length, sample.calls,
            Optional.of(1).map(one -> one + captured).orElseThrow(), new Named() {}.name().get(),
            List.copyOf(counts.values()), counts.keySet().iterator().next().hashCode());
      }
      """;

  @TempDir Path folder;

  @Test
  void rewrittenCodeGivesTheSameResultsAndLinksNothingButToString() throws Exception {
    Map<String, byte[]> files = compile(PROGRAM);
    Object before = run(files);

    JarRewriter.rewrite(files);

    assertThat(run(files)).isEqualTo(before);
    assertThat(new String(files.get("dev/linger/agent/Sample.class"), ISO_8859_1))
        .contains("PrivateMap", "PrivateMethods")
        .doesNotContain("metafactory", "HashMap");
    assertThat(files.get("dev/linger/packages.txt"))
        .asString()
        .isEqualTo("dev.linger.agent\ndev.linger.agent.dump.warmup");
  }

  @Test
  void theWarmUpInternsAConstantThatNoMethodHasUsed() throws Exception {
    Map<String, byte[]> files = compile("String rare() { return \"seldom needed\"; }");
    JarRewriter.rewrite(files);
    ClassLoader loader = loaderOf(files);

    for (String name : new String(files.get(OwnClasses.NAMES), ISO_8859_1).lines().toList()) {
      Class.forName(name, true, loader);
    }

    // A literal here would intern it too.
    String copy = String.join(" ", "seldom", "needed");
    try {
      assertThat(copy.intern()).isNotSameAs(copy);
    } finally {
      Reference.reachabilityFence(loader);
    }
  }

  @Test
  void aCallThatHasNoSubstituteFailsTheBuild() throws IOException {
    Map<String, byte[]> files =
        compile(
            """
            long count(List<String> names) { return names.stream().count(); }
            void sort(String[] names) { Arrays.sort(names, String::compareTo); }
            void order(long[] sizes) { Arrays.sort(sizes); }
            Object sized() { return new HashMap<>(100); }
            String named() { return HashMap.class.getName(); }
            boolean tested(Object object) { return object instanceof HashSet; }
            """);

    assertThatThrownBy(() -> JarRewriter.rewrite(files))
        .hasMessageContainingAll(
            "Sample.count calls java/util/stream/Stream.count",
            "Sample.sort calls java/util/Arrays.sort",
            "Sample.order calls java/util/Arrays.sort",
            "Sample.sized calls",
            "Sample.named asks",
            "Sample.tested asks");
  }

  private Map<String, byte[]> compile(String members) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Sample.java"),
            "package dev.linger.agent; import java.util.*; import java.util.function.*;"
                + " public class Sample {"
                + members
                + "}");
    String[] arguments = {"--release=17", "-proc:none", "-d", folder.toString(), source.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    Map<String, byte[]> files = new HashMap<>();
    try (Stream<Path> classes = Files.list(folder.resolve("dev/linger/agent"))) {
      for (Path file : classes.toList()) {
        files.put(folder.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
    return files;
  }

  private static Object run(Map<String, byte[]> files) throws ReflectiveOperationException {
    return loaderOf(files).loadClass("dev.linger.agent.Sample").getMethod("run").invoke(null);
  }

  private static ClassLoader loaderOf(Map<String, byte[]> files) {
    return new ClassLoader(JarRewriterTest.class.getClassLoader()) {
      @Override
      protected Class<?> findClass(String name) {
        byte[] bytes = files.get(name.replace('.', '/') + ".class");
        return defineClass(name, bytes, 0, bytes.length);
      }
    };
  }
}
