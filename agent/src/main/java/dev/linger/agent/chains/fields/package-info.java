/**
 * Finds the names and offsets of a class's fields, without loading their types.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.chains.fields;
