package dev.linger.junit;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.InvocationInterceptor.Invocation;

/**
 * Runs a test again through the interceptors of the extensions that were registered after Linger's.
 *
 * <p>JUnit has no API for that. Its invocation is a chain with one link for each interceptor, and
 * the last link has a flag that refuses a second call. This class finds that flag and clears it.
 */
final class RepeatableInvocation implements ThrowingCallable {
  private final Invocation<Void> chain;
  private final AtomicBoolean invoked;

  RepeatableInvocation(Invocation<Void> chain) {
    this.chain = chain;
    try {
      this.invoked = flagOf(chain);
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new ExtensionConfigurationException(
          "@DoesNotLeak cannot repeat tests in this JUnit; on the module path, add --add-opens"
              + " org.junit.jupiter.engine/org.junit.jupiter.engine.execution=dev.linger.junit",
          e);
    }
  }

  private static AtomicBoolean flagOf(Object link) throws ReflectiveOperationException {
    Field next = null;
    for (Field field : link.getClass().getDeclaredFields()) {
      if (field.getType() == AtomicBoolean.class) {
        field.setAccessible(true);
        return (AtomicBoolean) field.get(link);
      }
      next = field.getType() == Invocation.class ? field : next;
    }
    if (next == null) {
      throw new NoSuchFieldException("the next link of " + link.getClass().getName());
    }
    next.setAccessible(true);
    return flagOf(next.get(link));
  }

  @Override
  public void call() throws Throwable {
    invoked.set(false);
    chain.proceed();
  }
}
