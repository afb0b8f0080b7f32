/**
 * The model that a recording carries. Its records are also the schema of the {@code linger.*} JFR
 * events, so a component is never renamed or removed. Depends on the JDK alone.
 *
 * <p>This package is meant for users who read recordings from Java.
 */
package dev.linger.events;
