package dev.linger.events.jfr;

import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.HeapTotal;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Site;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/**
 * Puts emissions together again from a recording's events. JFR does not keep events in order, so an
 * emission is whole once it has as many as its {@code linger.Emission} event says. Only a few
 * unfinished ones are kept, which bounds the memory whatever the file's size.
 *
 * <p>It reads the recordings of earlier and of later releases. A field that an event lacks is
 * unknown or empty. An event or a field that the model lacks is skipped, and an enum's constant
 * that it lacks becomes that enum's {@link dev.linger.events.Fallback}.
 */
public final class EmissionReader {
  private static final int MOST_UNFINISHED = 4;
  private static final Map<Class<?>, Object> ABSENT =
      Map.ofEntries(
          Map.entry(long.class, Emission.UNKNOWN),
          Map.entry(int.class, (int) Emission.UNKNOWN),
          Map.entry(double.class, 0.0),
          Map.entry(boolean.class, false),
          Map.entry(String.class, ""),
          Map.entry(List.class, List.of()));

  private final Map<String, EventSchema> schemas =
      EventSchema.all().stream().collect(Collectors.toMap(EventSchema::name, schema -> schema));
  private final Map<Long, Unfinished> unfinished = new LinkedHashMap<>();

  /**
   * Takes any event, and returns the emission that it completes.
   *
   * @throws IllegalArgumentException if the emission is malformed or in a newer format
   */
  public Optional<Emission> accept(RecordedEvent event) {
    String name = event.getEventType().getName();
    if (!name.startsWith("linger.") || !event.hasField(EventSchema.EMISSION)) {
      return Optional.empty();
    }
    long id = event.getLong(EventSchema.EMISSION);
    Unfinished emission = unfinished.computeIfAbsent(id, key -> new Unfinished());
    emission.add(schemas.get(name), event);
    if (emission.seen == emission.expected) {
      unfinished.remove(id);
      return Optional.of(emission.build());
    }
    if (unfinished.size() > MOST_UNFINISHED) {
      unfinished.remove(unfinished.keySet().iterator().next());
    }
    return Optional.empty();
  }

  private interface Field {
    @Nullable Object read(RecordedEvent event) throws ReflectiveOperationException;
  }

  /** A field that is a record, and so is never absent. */
  private interface Decoder extends Field {
    @Override
    Object read(RecordedEvent event) throws ReflectiveOperationException;
  }

  private static final class Unfinished {
    private final Map<EventSchema, List<RecordedEvent>> events = new HashMap<>();
    private final Map<Integer, Object> shared = new HashMap<>();
    int seen;
    int expected = -1;

    /** Counts an event of a type from a later release, whose schema is null, and drops it. */
    void add(@Nullable EventSchema schema, RecordedEvent event) {
      seen++;
      if (schema == null) {
        return;
      }
      if (schema.type() == Run.class) {
        int version = event.getInt(EventSchema.VERSION);
        if (version > Emission.FORMAT_VERSION) {
          throw new IllegalArgumentException(
              "it is in format " + version + ", which needs a newer Linger");
        }
        expected = event.getInt(EventSchema.COUNT);
      }
      events.computeIfAbsent(schema, key -> new ArrayList<>()).add(event);
    }

    Emission build() {
      try {
        List<Object> parts = new ArrayList<>();
        for (Class<?> type : EventSchema.SHARED) {
          EventSchema schema = EventSchema.of(type);
          Decoder decoder = decoder(type);
          for (RecordedEvent event : events.getOrDefault(schema, List.of())) {
            shared.put(event.getInt(EventSchema.IDENTIFIER), decoder.read(event));
          }
        }
        for (EventSchema schema : EventSchema.all()) {
          if (!EventSchema.isShared(schema.type())) {
            Decoder decoder = decoder(schema.type());
            List<Object> items = new ArrayList<>();
            for (RecordedEvent event : events.getOrDefault(schema, List.of())) {
              items.add(decoder.read(event));
            }
            if (schema.type() == Generation.class) {
              items.sort(Comparator.comparingLong(item -> ((Generation) item).time()));
            }
            if (schema.type() == HeapTotal.class) {
              items.sort(Comparator.comparingLong(item -> ((HeapTotal) item).time()));
            }
            parts.add(schema.type() == Run.class ? items.get(0) : List.copyOf(items));
          }
        }
        return canonical(Emission.class).newInstance(parts.toArray());
      } catch (ReflectiveOperationException | RuntimeException e) {
        throw new IllegalArgumentException("its Linger events are malformed", e);
      }
    }

    /** Looks up a record's names and constructor once, for all of its events. */
    private Decoder decoder(Class<?> type) throws NoSuchMethodException {
      List<Field> fields = new ArrayList<>();
      for (RecordComponent component : type.getRecordComponents()) {
        Class<?> part = component.getType();
        String name = EventSchema.fieldName(component);
        fields.add(
            EventSchema.isInline(part)
                ? decoder(part)
                : event ->
                    event.hasField(name) ? inflate(component, event.getValue(name)) : absent(part));
      }
      Constructor<?> constructor = canonical(type);
      return event -> {
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : fields) {
          values.add(field.read(event));
        }
        return constructor.newInstance(values.toArray());
      };
    }

    private static <T> Constructor<T> canonical(Class<T> type) throws NoSuchMethodException {
      return type.getConstructor(
          Stream.of(type.getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new));
    }

    /** What a field reads as in a recording that is older than it. An enum's is its first. */
    private static @Nullable Object absent(Class<?> type) {
      return type.isEnum() ? type.getEnumConstants()[0] : ABSENT.get(type);
    }

    private @Nullable Object inflate(RecordComponent component, Object value) {
      Class<?> type = component.getType();
      if (type == List.class) {
        Class<?> element = EventSchema.elementType(component);
        return EventSchema.isShared(element)
            ? ListText.read((String) value, Long.class).stream()
                .map(id -> Objects.requireNonNull(shared.get(((Long) id).intValue())))
                .toList()
            : ListText.read((String) value, element);
      }
      if (type.isEnum()) {
        return EnumText.read(type, (String) value);
      }
      if (type == Site.class) {
        return Objects.requireNonNull(shared.get((Integer) value));
      }
      return type == RootPath.class ? shared.get((Integer) value) : Objects.requireNonNull(value);
    }
  }
}
