/**
 * What a source of heap samples hands over, and what it learns in return. The sources themselves
 * are in the packages below, and only {@code entry} knows which there are.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.source;
