/**
 * Keeps the live blocks, regions and samples, and adds them up. Only the native worker touches it.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.offheap.state;
