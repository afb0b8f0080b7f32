/** Publishes the latest verdict as meters. Uses the public API only, and opens no port. */
package dev.linger.micrometer;
