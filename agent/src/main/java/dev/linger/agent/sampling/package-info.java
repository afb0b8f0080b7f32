/**
 * Keeps the samples of any source, and follows them until they die. {@code Intake}, {@code
 * Recorders} and {@code LocalProbes} run on application threads; the rest on the VM thread.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.sampling;
