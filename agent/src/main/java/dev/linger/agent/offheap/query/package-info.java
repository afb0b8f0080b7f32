/** Answers the {@code native} command with text like that of Native Memory Tracking. */
package dev.linger.agent.offheap.query;
