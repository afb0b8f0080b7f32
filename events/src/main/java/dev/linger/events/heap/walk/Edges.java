package dev.linger.events.heap.walk;

import dev.linger.events.RootPath;
import dev.linger.events.Step;
import dev.linger.events.heap.Arena;
import dev.linger.events.heap.HeapClass;
import dev.linger.events.heap.LongMap;
import dev.linger.events.heap.Longs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the ways to get to an object: fields, the elements of an array type, and roots. Names are
 * looked up only for the few that a report shows.
 */
public final class Edges {
  static final int BITS = 23;

  private static final List<Step.Role> ROLES = List.of(Step.Role.values());
  private static final long ROOT = 15;

  private final Types types;
  private final Set<String> cutNames;
  private final LongMap ids;

  /** An edge's owner, offset and role. For a root, its index takes the place of the offset. */
  private final Longs keys;

  private final List<Root> roots = new ArrayList<>();
  private final Map<String, Integer> rootIds = new HashMap<>();
  private final BitSet cut = new BitSet();
  private int count;

  public record Root(RootPath.Kind kind, String description) {}

  /** The edges whose {@linkplain #holderName names} are given are cut. */
  Edges(Arena arena, Types types, Set<String> cutNames) {
    this.types = types;
    this.cutNames = cutNames;
    ids = new LongMap(arena);
    keys = arena.table(0);
  }

  int of(int owner, int offset, Step.Role role) {
    long key = ((long) owner << 36) | ((long) offset << 4) | ROLES.indexOf(role);
    int known = ids.get(key);
    if (known != LongMap.ABSENT) {
      return known;
    }
    int edge = add(key);
    ids.put(key, edge);
    for (String name : cutNames) {
      if (name.contains(types.name(owner)) && name.equals(holderName(edge))) {
        cut.set(edge);
      }
    }
    return edge;
  }

  int root(RootPath.Kind kind, String description) {
    Integer known = rootIds.get(description);
    if (known != null) {
      return known;
    }
    int edge = add(((long) roots.size() << 4) | ROOT);
    roots.add(new Root(kind, description));
    rootIds.put(description, edge);
    cut.set(edge, !cutNames.isEmpty() && cutNames.contains(holderName(edge)));
    return edge;
  }

  private int add(long key) {
    if (count == 1 << BITS) {
      throw new OutOfMemoryError("the search has met too many fields");
    }
    keys.ensure(count + 1L);
    keys.set(count, key);
    return count++;
  }

  int count() {
    return count;
  }

  boolean isCut(int edge) {
    return cut.get(edge);
  }

  public @Nullable Root asRoot(int edge) {
    return (keys.get(edge) & 15) == ROOT ? roots.get(offset(edge)) : null;
  }

  public Step.Role role(int edge) {
    long role = keys.get(edge) & 15;
    return role == ROOT ? Step.Role.IMPLICIT : ROLES.get((int) role);
  }

  public boolean isNamed(int edge) {
    return role(edge).isNamed();
  }

  /** Whether it can be read again from the object that it starts at, by its offset. */
  public boolean isField(int edge) {
    Step.Role role = role(edge);
    return role == Step.Role.STATIC || role == Step.Role.FIELD || role == Step.Role.INSIDE;
  }

  /** The number of the class that declares it. */
  public int owner(int edge) {
    return (keys.get(edge) & 15) == ROOT ? -1 : (int) (keys.get(edge) >>> 36);
  }

  int offset(int edge) {
    return (int) (keys.get(edge) >>> 4);
  }

  public String holderName(int edge) {
    Root root = asRoot(edge);
    return root == null
        ? step(edge, 1, /* repeated= */ false).name()
        : RootPath.holderName(root.description());
  }

  Step step(int edge, long instances, boolean repeated) {
    return new Step(types.name(owner(edge)), fieldName(edge), role(edge), instances, repeated);
  }

  private String fieldName(int edge) {
    Step.Role role = role(edge);
    if (role == Step.Role.ELEMENT || role == Step.Role.THREAD_LOCAL) {
      return "";
    }
    if (role == Step.Role.IMPLICIT) {
      return "<class>";
    }
    HeapClass owner = types.get(owner(edge));
    for (HeapClass.Field field :
        role == Step.Role.STATIC ? owner.staticReferences() : owner.references()) {
      if (field.offset() == offset(edge)) {
        return field.name();
      }
    }
    return "<field of another version>";
  }
}
