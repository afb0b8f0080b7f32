/**
 * The memory that a search may take, and when it has to give way.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.chains.memory;
