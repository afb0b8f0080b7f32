/**
 * The benchmark of the search for paths to GC roots, beside JFR's own.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.bench.paths;
