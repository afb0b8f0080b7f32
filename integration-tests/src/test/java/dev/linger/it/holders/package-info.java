/** Tests of the search: what holds the heap, from which roots, and at what risk to the host. */
package dev.linger.it.holders;
