package dev.linger.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;

@Tag("ci")
class LingerExtensionIT {
  @DoesNotLeak(times = 200)
  static class Repeated {
    private final List<int[]> kept = new ArrayList<>();

    @Test
    void keeps() {
      kept.add(new int[100]);
    }

    @ParameterizedTest(name = "releases")
    @ValueSource(ints = 100)
    void releases(int length) {
      kept.add(new int[length]);
      kept.clear();
    }
  }

  @ExtendWith(LingerExtension.class)
  static class Expecting {
    private static final List<Object> FOR_EVER = new ArrayList<>();
    private final List<Object> untilTearDown = new ArrayList<>();

    @AfterEach
    void tearDown() {
      untilTearDown.clear();
    }

    @Test
    void keeps(Collectables collectables) {
      FOR_EVER.add(collectables.expect(new StringBuilder()));
    }

    @Test
    void releases(Collectables collectables) {
      untilTearDown.add(collectables.expect(new StringBuilder()));
    }
  }

  static class Factory {
    private static final List<int[]> KEPT = new ArrayList<>();

    @TestFactory
    @DoesNotLeak(times = 200)
    List<DynamicTest> tests() {
      return List.of(
          dynamicTest("keeps", () -> KEPT.add(new int[100])),
          dynamicTest("releases", () -> KEPT.clear()));
    }
  }

  /** Holds a lock around each call of a test, as an extension for transactions would. */
  static class Locking implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
        Invocation<Void> invocation,
        ReflectiveInvocationContext<Method> method,
        ExtensionContext context)
        throws Throwable {
      synchronized (Locking.class) {
        invocation.proceed();
      }
    }
  }

  static class Intercepted {
    @Test
    @DoesNotLeak(times = 200)
    @ExtendWith(Locking.class)
    void inside() {
      assertTrue(Thread.holdsLock(Locking.class));
    }

    @Test
    @ExtendWith(Locking.class)
    @DoesNotLeak(times = 200)
    void outside() {
      assertTrue(Thread.holdsLock(Locking.class));
    }
  }

  @Test
  void eachTestOfAnAnnotatedFactoryIsChecked() {
    Map<String, String> results = run(Factory.class);

    assertThat(results).containsEntry("releases", "passed");
    assertThat(results.get("keeps")).contains("int[]", "Factory.KEPT");
  }

  @Test
  void everyRepetitionPassesOtherInterceptorsWhicheverIsRegisteredFirst() {
    assertThat(run(Intercepted.class)).isEqualTo(Map.of("inside", "passed", "outside", "passed"));
  }

  @Test
  void anAnnotatedTestFailsOnlyIfItLeaks() {
    Map<String, String> results = run(Repeated.class);

    assertThat(results).containsEntry("releases", "passed");
    assertThat(results.get("keeps"))
        .contains("int[]", "the code under test", "Repeated.kept", "Repeated.keeps:")
        .doesNotContain("Rounds", "org.junit", "RepeatableInvocation");
  }

  @Test
  void anExpectedObjectMustBeCollectableAfterTearDown() {
    Map<String, String> results = run(Expecting.class);

    assertThat(results).containsEntry("releases", "passed");
    assertThat(results.get("keeps")).contains("StringBuilder", "Expecting.FOR_EVER");
  }

  private static Map<String, String> run(Class<?> tests) {
    return EngineTestKit.engine("junit-jupiter")
        .selectors(selectClass(tests))
        .execute()
        .testEvents()
        .finished()
        .stream()
        .collect(
            Collectors.toMap(
                event -> event.getTestDescriptor().getDisplayName().replaceAll("\\(.*", ""),
                event ->
                    event
                        .getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .map(Throwable::toString)
                        .orElse("passed")));
  }
}
