/** Wires the engine together, and takes commands from the API, from attach and from JMX. */
package dev.linger.agent.entry;
