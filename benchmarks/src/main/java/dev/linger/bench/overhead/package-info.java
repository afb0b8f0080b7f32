/**
 * Measures what the agent costs, as ratios to a plain JVM in the same run. Touches the agent only
 * through its flag and its public API.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.bench.overhead;
