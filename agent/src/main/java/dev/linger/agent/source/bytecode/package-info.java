/**
 * Samples through hooks in the application's bytecode. Hook points, their quiet switches and dense
 * sampling are known here alone.
 *
 * <p>An object escapes into its hook, so the JIT can no longer remove the allocation. A busy hook
 * that sees only garbage is therefore switched off, and is then called quiet. A switch makes the
 * JIT recompile the code around it, so hooks are switched in groups.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.source.bytecode;
