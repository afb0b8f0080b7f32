package dev.linger.bench.dumps;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import kotlin.sequences.SequencesKt;
import shark.CloseableHeapGraph;
import shark.HeapAnalysis;
import shark.HeapAnalysisFailure;
import shark.HeapAnalyzer;
import shark.HeapObject;
import shark.HprofHeapGraph;
import shark.HprofIndex;
import shark.MetadataExtractor;
import shark.OnAnalysisProgressListener;

/**
 * Finds the path to one object and what that holds, with Shark. It has to be told the object, so it
 * gets the first of a class that is given.
 */
public final class SharkReader {
  private SharkReader() {}

  public static void main(String[] arguments) throws IOException {
    long start = System.nanoTime();
    File dump = new File(arguments[0]);
    try (CloseableHeapGraph graph =
        HprofHeapGraph.Companion.openHeapGraph(
            dump, null, HprofIndex.Companion.defaultIndexedGcRootTags())) {
      System.out.println("indexMillis=" + (System.nanoTime() - start) / 1_000_000);
      HeapObject sought =
          SequencesKt.first(
              Objects.requireNonNull(graph.findClassByName(arguments[1])).getDirectInstances());
      HeapAnalysis analysis =
          new HeapAnalyzer(OnAnalysisProgressListener.Companion.getNO_OP())
              .analyze(
                  dump,
                  graph,
                  all -> Set.of(sought.getObjectId()),
                  List.of(),
                  /* computeRetainedHeapSize= */ true,
                  List.of(),
                  MetadataExtractor.Companion.getNO_OP());
      if (analysis instanceof HeapAnalysisFailure failure) {
        throw failure.getException();
      }
      System.out.println(analysis);
    }
  }
}
