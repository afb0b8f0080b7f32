/**
 * The benchmark of the native tracker's time and memory as live blocks multiply.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.bench.nativescale;
