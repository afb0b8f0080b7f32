package dev.linger.events;

import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Name;

/**
 * The objects of one class that a search first reached in the same way.
 *
 * @param path that of most of them
 * @param liveBytes their own, and all that was first reached through them
 * @param classes how many classes they have defined if they are class loaders, else {@code -1}
 */
@Name("linger.Population")
@Label("Objects of a Class")
public record Population(
    @Label("Type") String type,
    @Label("Holder") String holder,
    @Label("Path") RootPath path,
    @Label("Objects") long objects,
    @Label("Live Bytes") @DataAmount long liveBytes,
    @Label("Classes") long classes) {}
