/**
 * What instrumented code calls. These classes are defined in {@code java.base} as {@code
 * java.lang.LingerHook*}, where every loader sees them and the JIT obeys their annotations. They
 * may use nothing but {@code java.base}, and hold all of Linger's static state.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.hook;
