/**
 * Answers the {@code native} command with text like that of Native Memory Tracking.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.offheap.query;
