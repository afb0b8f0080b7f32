/**
 * The programs whose speed is compared. They know nothing of any profiler.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.programs.workloads;
