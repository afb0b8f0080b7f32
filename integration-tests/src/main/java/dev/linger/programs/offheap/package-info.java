/**
 * Programs that leak native memory, one category each. With {@code fixed} they give it back.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.programs.offheap;
