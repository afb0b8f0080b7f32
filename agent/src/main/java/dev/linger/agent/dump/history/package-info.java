/**
 * The holders' sizes and entry counts across searches, in bounded memory.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.dump.history;
