/**
 * Turns expired countdowns into weighted samples, and follows those until they die. {@code Intake},
 * {@code Recorders} and {@code LocalProbes} run on application threads; the rest on the VM thread.
 */
package dev.linger.agent.sampling;
