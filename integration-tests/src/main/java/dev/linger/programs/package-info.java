/**
 * Small programs that leak, or only look as if they did. Tests, the demo and the benchmarks share
 * them. Each takes the arguments {@code leak|fixed [seconds]}.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.programs;
