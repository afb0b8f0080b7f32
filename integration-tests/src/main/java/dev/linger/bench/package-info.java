/**
 * What the benchmarks share. Each has a package of its own, and runs through {@code ./benchmark}.
 */
package dev.linger.bench;
