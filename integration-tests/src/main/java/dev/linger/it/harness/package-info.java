/**
 * Starts child JVMs and reads their reports, for tests and benchmarks alike. It reaches Linger as a
 * user does: through the built jars.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.it.harness;
