package dev.linger.events;

import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Name;

/**
 * What a search first reached through one field below a holder, in all objects that have the field.
 *
 * @param depth how many fields lie between it and the holder, whose own depth is 0
 * @param step the field, as {@link Step#name} has it
 * @param instances how many objects the field refers to
 * @param largestBytes what the largest of those leads to at least, or {@code -1}
 * @param type the class of those objects or, if they are collections, of their largest entries
 * @param typeObjects how many objects of that class this means
 */
@Name("linger.Branch")
@Label("Field Below a Holder")
public record Branch(
    @Label("Depth") int depth,
    @Label("Step") String step,
    @Label("Live Bytes") @DataAmount long liveBytes,
    @Label("Objects") long objects,
    @Label("Instances") long instances,
    @Label("Largest Instance") @DataAmount long largestBytes,
    @Label("Type") String type,
    @Label("Objects of the Type") long typeObjects) {}
