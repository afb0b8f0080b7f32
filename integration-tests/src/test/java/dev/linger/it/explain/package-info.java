/** Tests of why memory is kept: what is inside, who adds, states, threads and known causes. */
package dev.linger.it.explain;
