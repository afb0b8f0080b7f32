/**
 * Samples through hooks in the application's bytecode. Hook points, their quiet switches and dense
 * sampling are known here alone.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.source.bytecode;
