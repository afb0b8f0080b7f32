/**
 * The last step of the agent's build, which rewrites the classes in its jar. It is not in that jar.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.build;
