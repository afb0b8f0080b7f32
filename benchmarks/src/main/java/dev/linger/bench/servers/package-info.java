/**
 * Records real servers that run healthy and then leak, and scores the verdict on the kept
 * recordings. The servers themselves are in the modules {@code servers} and {@code services}.
 */
package dev.linger.bench.servers;
