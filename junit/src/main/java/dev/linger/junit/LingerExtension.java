package dev.linger.junit;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** Runs {@link DoesNotLeak} tests, and provides and checks {@link Collectables} parameters. */
public final class LingerExtension
    implements InvocationInterceptor, ParameterResolver, AfterEachCallback {

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    run(invocation, context);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    run(invocation, context);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<Void> invocation, DynamicTestInvocationContext test, ExtensionContext context)
      throws Throwable {
    run(invocation, context);
  }

  private static void run(Invocation<Void> invocation, ExtensionContext context) throws Throwable {
    invocation.proceed();
    Optional<DoesNotLeak> settings =
        Stream.iterate(
                Optional.of(context),
                Optional::isPresent,
                inner -> inner.flatMap(ExtensionContext::getParent))
            .flatMap(
                scope ->
                    AnnotationSupport.findAnnotation(
                        scope.flatMap(ExtensionContext::getElement), DoesNotLeak.class)
                        .stream())
            .findFirst();
    if (settings.isPresent()) {
      LeakAssertions.assertThatRepeating(new RepeatableInvocation(invocation))
          .times(settings.get().times())
          .tolerating(settings.get().tolerating())
          .doesNotLeak();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Collectables.class
        && context.getTestMethod().isPresent();
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    ExtensionContext.Store store = store(context);
    if (store.get(Collectables.class) == null) {
      store.put(Collectables.class, new Collectables());
    }
    return store.get(Collectables.class);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Collectables expected = store(context).remove(Collectables.class, Collectables.class);
    // A test that failed may not have got as far as letting go.
    if (expected != null && context.getExecutionException().isEmpty()) {
      expected.check();
    }
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(ExtensionContext.Namespace.create(LingerExtension.class));
  }
}
