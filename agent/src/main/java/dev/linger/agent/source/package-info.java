/**
 * What a source of heap samples hands over, and what it learns in return. The sources themselves
 * are in the packages below, and only {@code entry} knows which there are.
 */
package dev.linger.agent.source;
