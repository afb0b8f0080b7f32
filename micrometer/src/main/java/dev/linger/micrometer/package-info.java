/**
 * Publishes the latest verdict as meters. Uses the public API only, and opens no port.
 *
 * <p>This package is meant for users.
 */
package dev.linger.micrometer;
