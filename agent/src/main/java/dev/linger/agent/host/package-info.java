/** What the engine needs from the JVM and the operating system. Depends on no other step. */
package dev.linger.agent.host;
