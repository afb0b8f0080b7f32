/**
 * Wires the engine together, and takes commands from the API, from attach and from JMX.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.entry;
