/**
 * Decides what to do when. It is told the time, reads no clock and touches nothing, so that a day
 * can be simulated in a second.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.policy;
