/**
 * Programs that never leak, though their objects survive many collections.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.programs.healthy;
