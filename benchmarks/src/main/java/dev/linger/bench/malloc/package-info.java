/**
 * What tracking {@code malloc} costs a program that spends its time in a native library.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.bench.malloc;
