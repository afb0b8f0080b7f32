package dev.linger.events.jfr;

import dev.linger.events.Branch;
import dev.linger.events.Breakdown;
import dev.linger.events.Emission;
import dev.linger.events.Part;
import dev.linger.events.Population;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Site;
import dev.linger.events.State;
import dev.linger.events.ThreadSet;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;

/**
 * One {@code linger.*} event type, derived from a record of the model. The JFR API allows only flat
 * events, so a list becomes one string and a {@linkplain #SHARED shared} record becomes the
 * identifier of an event of its own. The components of any other record become fields of the event
 * itself. Its annotations are read only when asked for, as that is slow.
 */
public final class EventSchema {
  static final String EMISSION = "emission";
  static final String IDENTIFIER = "id";
  static final String VERSION = "formatVersion";
  static final String COUNT = "events";

  /** The types that other events refer to. Each may refer to those before it. */
  static final List<Class<?>> SHARED =
      List.of(
          Site.class,
          RootPath.class,
          Part.class,
          Branch.class,
          State.class,
          Breakdown.class,
          ThreadSet.class,
          Population.class);

  private static final List<EventSchema> ALL = derive();

  private final AnnotatedElement declaration;
  private final Class<?> type;
  private final List<RecordComponent> components;

  /**
   * One field of an event.
   *
   * @param type a primitive type or {@code String}
   * @param units JFR's annotations for its unit
   */
  public record Field(String name, String label, Class<?> type, List<Annotation> units) {}

  private EventSchema(AnnotatedElement declaration, Class<?> type) {
    this.declaration = declaration;
    this.type = type;
    this.components = List.of(type.getRecordComponents());
  }

  /** The types of {@link Emission}'s components, in their order, then the shared types. */
  public static List<EventSchema> all() {
    return ALL;
  }

  private static List<EventSchema> derive() {
    List<EventSchema> all = new ArrayList<>();
    for (RecordComponent part : Emission.class.getRecordComponents()) {
      all.add(
          new EventSchema(
              part.getAccessor(),
              part.getType() == List.class ? elementType(part) : part.getType()));
    }
    for (Class<?> type : SHARED) {
      all.add(new EventSchema(type, type));
    }
    return List.copyOf(all);
  }

  static EventSchema of(Class<?> type) {
    for (EventSchema schema : ALL) {
      if (schema.type == type) {
        return schema;
      }
    }
    throw new IllegalArgumentException("no event carries " + type);
  }

  static boolean isShared(Class<?> type) {
    return SHARED.contains(type);
  }

  static boolean isInline(Class<?> type) {
    return type.isRecord() && !isShared(type);
  }

  static Class<?> elementType(RecordComponent list) {
    return (Class<?>) ((ParameterizedType) list.getGenericType()).getActualTypeArguments()[0];
  }

  public String name() {
    return declaration.getAnnotation(Name.class).value();
  }

  public String label() {
    return declaration.getAnnotation(Label.class).value();
  }

  public List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    fields.add(new Field(EMISSION, "Emission", long.class, List.of()));
    if (isShared(type)) {
      fields.add(new Field(IDENTIFIER, "Identifier", int.class, List.of()));
    } else if (type == Run.class) {
      fields.add(new Field(VERSION, "Format Version", int.class, List.of()));
      fields.add(new Field(COUNT, "Events in Emission", int.class, List.of()));
    }
    addFields(components, fields);
    return fields;
  }

  private static void addFields(List<RecordComponent> components, List<Field> fields) {
    for (RecordComponent component : components) {
      Method accessor = component.getAccessor();
      Class<?> value = component.getType();
      if (isInline(value)) {
        addFields(List.of(value.getRecordComponents()), fields);
        continue;
      }
      List<Annotation> units = new ArrayList<>(List.of(accessor.getAnnotations()));
      units.removeIf(unit -> unit instanceof Label || unit instanceof Name);
      fields.add(
          new Field(
              fieldName(component),
              accessor.getAnnotation(Label.class).value(),
              value.isPrimitive() ? value : isShared(value) ? int.class : String.class,
              List.copyOf(units)));
    }
  }

  /** The name that recordings have for a component, which has to outlast any renaming. */
  static String fieldName(RecordComponent component) {
    Name name = component.getAccessor().getAnnotation(Name.class);
    return name == null ? component.getName() : name.value();
  }

  Class<?> type() {
    return type;
  }

  List<RecordComponent> components() {
    return components;
  }

  /** The value of a unit annotation, or nothing for one that has none. */
  public static Optional<String> valueOf(Annotation unit) {
    if (unit instanceof DataAmount amount) {
      return Optional.of(amount.value());
    }
    if (unit instanceof Timespan span) {
      return Optional.of(span.value());
    }
    return unit instanceof Timestamp stamp ? Optional.of(stamp.value()) : Optional.empty();
  }
}
