package dev.linger.events;

import jdk.jfr.Label;
import jdk.jfr.Name;

/**
 * How many of a holder's objects have one value in a boolean or enum field.
 *
 * @param of how many objects of the type were looked at
 */
@Name("linger.State")
@Label("State of Entries")
public record State(
    @Label("Type") String type,
    @Label("Field") String field,
    @Label("Value") String value,
    @Label("Objects") long objects,
    @Label("Looked At") long of) {}
