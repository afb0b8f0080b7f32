package dev.linger.events.jfr;

import dev.linger.events.Emission;
import dev.linger.events.Run;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns an emission into events, one at a time. The {@code linger.Emission} event comes last. */
public final class EmissionWriter {
  /** Receives an event's values, in the order of its schema's fields. */
  public interface Sink {
    void event(EventSchema schema, List<Object> values);
  }

  /** Gives the value of one component of a record. */
  public interface Reader {
    @Nullable Object read(RecordComponent component, Object item);
  }

  private final long id;
  private final Reader reader;
  private final Sink sink;
  private final Map<Object, Integer> shared = new HashMap<>();
  private int count;

  private EmissionWriter(long id, Reader reader, Sink sink) {
    this.id = id;
    this.reader = reader;
    this.sink = sink;
  }

  /** Writes an emission under an identifier that no other emission in the recording has. */
  public static void write(Emission emission, long id, Reader reader, Sink sink) {
    EmissionWriter writer = new EmissionWriter(id, reader, sink);
    RecordComponent[] parts = Emission.class.getRecordComponents();
    for (int i = 0; i < parts.length; i++) {
      if (reader.read(parts[i], emission) instanceof List<?> items) {
        for (Object item : items) {
          writer.event(EventSchema.all().get(i), item, List.of());
        }
      }
    }
    writer.event(
        EventSchema.of(Run.class),
        emission.run(),
        List.of(Emission.FORMAT_VERSION, writer.count + 1));
  }

  private void event(EventSchema schema, Object item, List<Object> leading) {
    List<Object> values = new ArrayList<>();
    values.add(id);
    values.addAll(leading);
    addValues(schema.components(), item, values);
    sink.event(schema, values);
    count++;
  }

  private void addValues(List<RecordComponent> components, Object item, List<Object> values) {
    for (RecordComponent component : components) {
      Object value = reader.read(component, item);
      if (value != null && EventSchema.isInline(component.getType())) {
        addValues(List.of(component.getType().getRecordComponents()), value, values);
      } else {
        values.add(flatten(component, value));
      }
    }
  }

  private Object flatten(RecordComponent component, @Nullable Object value) {
    if (value == null) {
      return 0;
    }
    if (value instanceof List<?> list) {
      Class<?> element = EventSchema.elementType(component);
      if (!EventSchema.isShared(element)) {
        return ListText.write(list, element);
      }
      List<Integer> ids = new ArrayList<>();
      for (Object item : list) {
        ids.add(identify(item));
      }
      return ListText.write(ids, Long.class);
    }
    if (value instanceof Enum<?> choice) {
      return choice.name();
    }
    return EventSchema.isShared(component.getType()) ? identify(value) : value;
  }

  private int identify(Object value) {
    Integer known = shared.get(value);
    if (known != null) {
      return known;
    }
    int fresh = shared.size() + 1;
    shared.put(value, fresh);
    event(EventSchema.of(value.getClass()), value, List.of(fresh));
    return fresh;
  }
}
