/**
 * Scores Linger against the right answer for each program: {@code ./benchmark leaks}.
 *
 * <p>For benchmarks: not meant for users.
 */
package dev.linger.bench.leaks;
