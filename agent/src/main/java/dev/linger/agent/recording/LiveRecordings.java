package dev.linger.agent.recording;

import dev.linger.events.jfr.LiveEvents;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/**
 * Puts emissions into the recordings that others run in this JVM. It leaves JFR alone until someone
 * else has started it.
 */
public final class LiveRecordings {
  private final AtomicReference<@Nullable LiveEvents> events = new AtomicReference<>();

  /** Never committed. JFR calls its hook whenever a recording is dumped or stopped. */
  @Name("linger.ChunkEnd")
  @Label("Emit at Chunk End")
  @Description("Whether Linger emits its events at the end of each chunk")
  @jdk.jfr.Category("Linger")
  @Period("endChunk")
  @StackTrace(false)
  static final class ChunkEnd extends Event {}

  /**
   * Has {@code atChunkEnd} called at the end of each chunk, once JFR is in use. JFR holds its own
   * lock meanwhile, so that must not wait for a thread that calls JFR.
   */
  public void listen(Runnable atChunkEnd) {
    FlightRecorder.addListener(
        new FlightRecorderListener() {
          @Override
          public void recorderInitialized(FlightRecorder recorder) {
            events();
            FlightRecorder.addPeriodicEvent(ChunkEnd.class, atChunkEnd);
          }
        });
  }

  public boolean isRecording() {
    if (FlightRecorder.isInitialized()) {
      for (Recording recording : FlightRecorder.getFlightRecorder().getRecordings()) {
        if (recording.getState() == RecordingState.RUNNING) {
          return true;
        }
      }
    }
    return false;
  }

  public void commit(RecordingWriter.Contents contents) {
    events().commit(contents.emission(), contents.id(), new RecordFields());
  }

  private LiveEvents events() {
    // No lock: registering takes JFR's, and JFR calls in here with that held.
    if (events.get() == null) {
      events.compareAndSet(null, new LiveEvents());
    }
    return Objects.requireNonNull(events.get());
  }
}
