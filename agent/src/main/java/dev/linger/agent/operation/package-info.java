/**
 * The VM thread, and the operations that it runs at a safepoint. They are short, and never call
 * JFR.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.operation;
