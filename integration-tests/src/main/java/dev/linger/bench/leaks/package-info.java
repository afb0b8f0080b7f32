/**
 * The right answer for each shared program, and the benchmark that scores Linger against them.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.bench.leaks;
