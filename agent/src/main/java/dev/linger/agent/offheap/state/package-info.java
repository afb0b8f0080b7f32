/**
 * Keeps the live blocks, regions and samples, and adds them up. Only the native worker touches it.
 */
package dev.linger.agent.offheap.state;
