/**
 * Programs that leak on the heap, one shape each. With {@code fixed} they do the work properly.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.programs.heap;
