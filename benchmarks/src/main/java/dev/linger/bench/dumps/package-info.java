/**
 * The benchmark of reading heap dumps, beside Shark and VisualVM's library.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.bench.dumps;
