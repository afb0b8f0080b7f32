package dev.linger.programs.workloads;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** The rows of the table. */
public enum Workload {
  JACKSON("Jackson"),
  H2("H2"),
  STREAMS("Streams and collections"),
  SCALAR("Scalar-replaced loop"),
  JAVAC("javac"),
  TOMCAT("Tomcat"),
  THREADS("16 allocating threads"),
  NETTY("Netty echo");

  private final String label;

  Workload(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  /**
   * Sets the workload up, and returns one operation for each thread that is to drive it.
   *
   * @param sources the Java files that {@link #JAVAC} compiles
   */
  public List<Operation> start(List<Path> sources) throws Exception {
    return switch (this) {
      case JACKSON -> List.of(new JsonRoundTrip());
      case H2 -> List.of(new SqlTransaction());
      case STREAMS -> List.of(new SalesByRegion());
      case SCALAR -> List.of(new Orbit());
      case JAVAC -> List.of(new Compilation(sources));
      case TOMCAT -> Catalogue.serve(4);
      case THREADS -> Collections.nCopies(16, new SearchTree());
      case NETTY -> Echo.serve(2);
    };
  }
}
