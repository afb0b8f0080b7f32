package dev.linger.events;

import java.util.List;
import jdk.jfr.Label;
import jdk.jfr.Name;

/**
 * What is inside one {@link Holder}.
 *
 * @param mainPath goes on from the holder, at each step to where most of its memory is
 * @param queue the class of a single queue that has at least half of its memory, or nothing
 * @param branches a tree in preorder, the larger of two siblings first. The holder is its root.
 * @param examples keys or names of entries. They are the application's data, so there are none
 *     except in what {@code linger heap --examples} fetches and deletes.
 */
@Name("linger.Breakdown")
@Label("Breakdown of a Holder")
public record Breakdown(
    @Label("Holder") String holder,
    @Label("Path") RootPath path,
    @Label("Main Path") RootPath mainPath,
    @Label("Queue") String queue,
    @Label("Branches") List<Branch> branches,
    @Label("States") List<State> states,
    @Label("Examples") List<String> examples) {}
