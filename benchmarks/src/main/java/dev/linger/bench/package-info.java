/**
 * What the benchmarks share. Each has a package of its own, and runs through {@code ./benchmark}.
 *
 * <p>For benchmarks: not meant for users.
 */
package dev.linger.bench;
