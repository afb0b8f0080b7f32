package dev.linger.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

/**
 * Repeats a test method, each test of a factory, or each one of a class, and fails it if memory
 * keeps growing. Every repetition runs inside the interceptors of other extensions. Set-up and
 * tear-down methods run once, around all repetitions. No other test runs meanwhile.
 */
@Documented
@Inherited
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(LingerExtension.class)
@ResourceLock(Resources.GLOBAL)
public @interface DoesNotLeak {
  /** See {@link RepetitionAssert#times}. */
  int times() default RepetitionAssert.DEFAULT_TIMES;

  /** See {@link RepetitionAssert#tolerating}. */
  long tolerating() default RepetitionAssert.DEFAULT_TOLERANCE;
}
