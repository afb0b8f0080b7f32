/**
 * Rewrites classes to call the hooks, and remembers their reference fields. It runs inside class
 * loading, so it uses no lambdas or streams: linking those loads classes.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.instrument;
