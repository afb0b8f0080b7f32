package dev.linger.programs.offheap;

import dev.linger.programs.Workload;

/** A C++ library's own threads forget to delete a string for each job. */
public final class Indexer {
  private Indexer() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    long indexer = Workshop.newIndexer(workload.leaks());
    workload.run(step -> Workshop.submit(indexer));
  }
}
