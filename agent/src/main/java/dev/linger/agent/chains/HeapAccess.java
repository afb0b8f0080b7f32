package dev.linger.agent.chains;

/**
 * The ways in which a search reads objects. Each was tested on this JVM before the first search.
 */
record HeapAccess(FieldOffsets fields, Sizes sizes, Addresses addresses, Headers headers) {}
