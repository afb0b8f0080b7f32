/**
 * The searches of one inspection, and what they prove about the samples.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.dump.searches;
