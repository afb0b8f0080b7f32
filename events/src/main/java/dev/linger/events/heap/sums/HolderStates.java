package dev.linger.events.heap.sums;

import dev.linger.events.RootPath;
import dev.linger.events.State;
import dev.linger.events.heap.walk.Flag;
import dev.linger.events.heap.walk.FlagCounts;
import dev.linger.events.heap.walk.PathTrie;
import dev.linger.events.heap.walk.SearchTables;
import dev.linger.events.heap.walk.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Adds the {@link FlagCounts} of a walk up by large holder. */
final class HolderStates {
  private static final int MOST_STATES = 32;

  private final Types types;
  private final List<Map<Flag, Tally>> tallies = new ArrayList<>();

  /** The counts of one flag's values in the objects of one type below one holder. */
  private static final class Tally {
    final Map<Integer, Long> objects = new TreeMap<>();
    int type;
    long of;
    long bytes;
  }

  HolderStates(SearchTables tables, Subtrees subtrees, FlagCounts counts) {
    types = tables.types();
    PathTrie shapes = tables.shapes();
    subtrees.large().forEach(holder -> tallies.add(new LinkedHashMap<>()));
    counts.visit(
        (shape, flag, value, objects) -> {
          if (subtrees.holderOf(shape) != Subtrees.NONE) {
            Tally tally =
                tallies.get(subtrees.holderOf(shape)).computeIfAbsent(flag, none -> new Tally());
            tally.type = shapes.type(shape);
            tally.objects.put(value, tally.objects.getOrDefault(value, 0L) + objects);
            tally.of += objects;
            tally.bytes += subtrees.ownBytes(shape) / Math.max(1, shapes.objects(shape)) * objects;
          }
        });
  }

  /** Those of the types that lead to most of the holder come first. */
  List<State> of(int holder) {
    List<Map.Entry<Flag, Tally>> flags = new ArrayList<>(tallies.get(holder).entrySet());
    flags.removeIf(flag -> flag.getValue().of <= RootPath.FEW);
    flags.sort(Comparator.comparingLong(flag -> -flag.getValue().bytes));
    List<State> states = new ArrayList<>();
    for (int i = 0; i < flags.size() && states.size() < MOST_STATES; i++) {
      Flag flag = flags.get(i).getKey();
      Tally tally = flags.get(i).getValue();
      for (Map.Entry<Integer, Long> value : tally.objects.entrySet()) {
        states.add(
            new State(
                types.name(tally.type),
                flag.name,
                flag.nameOf(value.getKey()),
                value.getValue(),
                tally.of));
      }
    }
    return states;
  }
}
