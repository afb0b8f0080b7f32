/**
 * Whether Linger harms programs that make that easy: {@code ./benchmark harm}.
 *
 * <p>For benchmarks: not meant for users.
 */
package dev.linger.bench.harm;
