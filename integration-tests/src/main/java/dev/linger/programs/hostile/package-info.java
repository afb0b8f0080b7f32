/**
 * Programs that do nothing wrong, and that an agent could easily hang, crash or slow down.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.programs.hostile;
