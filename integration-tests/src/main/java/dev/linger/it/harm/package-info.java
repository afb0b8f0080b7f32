/**
 * Runs the programs that an agent could easily harm, with Linger and without.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.it.harm;
