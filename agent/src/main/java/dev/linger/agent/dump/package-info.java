/**
 * The slow work on the dump thread: when to inspect the heap, the root search, the verdict, and the
 * files.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.dump;
