package dev.linger.events.jfr;

import dev.linger.events.Emission;
import dev.linger.events.verdict.common.Lists;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jdk.jfr.AnnotationElement;
import jdk.jfr.Event;
import jdk.jfr.EventFactory;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.ValueDescriptor;

/** Commits emissions to the recordings that are running in this JVM. Creating it starts JFR. */
public final class LiveEvents {
  private final Map<EventSchema, EventFactory> factories = new HashMap<>();

  public LiveEvents() {
    for (EventSchema schema : EventSchema.all()) {
      List<AnnotationElement> annotations =
          List.of(
              new AnnotationElement(Name.class, schema.name()),
              new AnnotationElement(Label.class, schema.label()),
              new AnnotationElement(jdk.jfr.Category.class, new String[] {"Linger"}),
              new AnnotationElement(StackTrace.class, false));
      factories.put(
          schema,
          EventFactory.create(annotations, Lists.map(schema.fields(), LiveEvents::describe)));
    }
  }

  public void commit(Emission emission, long id, EmissionWriter.Reader reader) {
    EmissionWriter.write(
        emission,
        id,
        reader,
        (schema, values) -> {
          Event event = Objects.requireNonNull(factories.get(schema)).newEvent();
          for (int i = 0; i < values.size(); i++) {
            event.set(i, values.get(i));
          }
          event.commit();
        });
  }

  private static ValueDescriptor describe(EventSchema.Field field) {
    List<AnnotationElement> annotations = new ArrayList<>();
    annotations.add(new AnnotationElement(Label.class, field.label()));
    for (Annotation unit : field.units()) {
      Map<String, Object> values =
          EventSchema.valueOf(unit)
              .map(value -> Map.<String, Object>of("value", value))
              .orElse(Map.of());
      annotations.add(new AnnotationElement(unit.annotationType(), values));
    }
    return new ValueDescriptor(field.type(), field.name(), annotations);
  }
}
