/**
 * The model that a recording carries. Its records are also the schema of the {@code linger.*} JFR
 * events, so a component is never renamed or removed. Depends on the JDK alone.
 */
package dev.linger.events;
