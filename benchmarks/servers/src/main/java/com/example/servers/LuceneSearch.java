package com.example.servers;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.ControlledRealTimeReopenThread;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.FSDirectory;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** A search service: Lucene has the index, and RocksDB the documents. */
public final class LuceneSearch {
  private static final int MEMTABLE_BYTES = 2 << 20;
  private static final int BLOCK_CACHE_BYTES = 8 << 20;
  private static final int REFRESH_SECONDS = 5;
  private static final int HITS = 10;
  private static final int THREADS = 4;

  private final RocksDB store;
  private final WriteOptions writeOptions;
  private final IndexWriter index;
  private final SearcherManager searchers;

  private LuceneSearch() throws IOException, RocksDBException {
    RocksDB.loadLibrary();
    Options options =
        new Options()
            .setCreateIfMissing(true)
            .setWriteBufferSize(MEMTABLE_BYTES)
            .setTableFormatConfig(
                new BlockBasedTableConfig().setBlockCache(new LRUCache(BLOCK_CACHE_BYTES)));
    store = RocksDB.open(options, "documents");
    writeOptions = new WriteOptions();
    index = new IndexWriter(FSDirectory.open(Path.of("index")), new IndexWriterConfig());
    searchers = new SearcherManager(index, null);
  }

  public static void main(String[] arguments) throws Exception {
    new LuceneSearch().start().announce();
  }

  private Loopback start() throws IOException {
    new ControlledRealTimeReopenThread<>(index, searchers, REFRESH_SECONDS, 0).start();
    HttpServer server = HttpServer.create(new InetSocketAddress(Loopback.host(), 0), 0);
    server.setExecutor(Executors.newFixedThreadPool(THREADS));
    server.createContext("/", this::handle);
    server.start();
    return new Loopback(server.getAddress().getPort());
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      try {
        switch (exchange.getRequestURI().getPath()) {
          case "/search" -> search(exchange);
          case "/documents" -> exchange.sendResponseHeaders(update(exchange), -1);
          case "/commit" -> {
            index.commit();
            exchange.sendResponseHeaders(HTTP_OK, -1);
          }
          default -> exchange.sendResponseHeaders(HTTP_BAD_REQUEST, -1);
        }
      } catch (RocksDBException e) {
        System.err.println(e);
        exchange.sendResponseHeaders(HTTP_INTERNAL_ERROR, -1);
      }
    }
  }

  private void search(HttpExchange exchange) throws IOException, RocksDBException {
    TermQuery query = new TermQuery(new Term("text", exchange.getRequestURI().getQuery()));
    IndexSearcher searcher = searchers.acquire();
    try {
      ScoreDoc[] hits = searcher.search(query, HITS).scoreDocs;
      exchange.sendResponseHeaders(HTTP_OK, 0);
      for (ScoreDoc hit : hits) {
        String id = searcher.storedFields().document(hit.doc).get("id");
        exchange.getResponseBody().write(store.get(id.getBytes(UTF_8)));
      }
    } finally {
      searchers.release(searcher);
    }
  }

  /** Takes lines of {@code id:text}. The leak: a batch with a bad line is not closed. */
  private int update(HttpExchange exchange) throws IOException, RocksDBException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    List<String[]> documents = body.lines().map(line -> line.split(":", 2)).toList();
    WriteBatch batch = new WriteBatch();
    for (String[] document : documents) {
      if (document.length < 2) {
        return HTTP_BAD_REQUEST;
      }
      batch.put(document[0].getBytes(UTF_8), document[1].getBytes(UTF_8));
    }
    store.write(writeOptions, batch);
    batch.close();
    for (String[] document : documents) {
      index.updateDocument(
          new Term("id", document[0]),
          List.of(
              new StringField("id", document[0], Field.Store.YES),
              new TextField("text", document[1], Field.Store.NO)));
    }
    return HTTP_OK;
  }

  /** Loads a catalogue of a fixed size, searches it and replaces its documents. */
  static final class Clients implements Client {
    private static final int DOCUMENTS = 3000;
    private static final int DOCUMENTS_PER_IMPORT = 10;
    private static final int VOCABULARY = 5000;
    private static final int WORDS_PER_DOCUMENT = 120;
    private static final int UPDATES_PER_COMMIT = 300;

    private final Loopback server;
    private final Random random = new Random(1);

    Clients(Loopback server) throws IOException {
      this.server = server;
      server.post("/documents", documents(0, DOCUMENTS), HTTP_OK);
    }

    @Override
    public void use(int number) throws IOException {
      server.get("/search?" + word());
      server.post("/documents", documents(random.nextInt(DOCUMENTS), 1), HTTP_OK);
      if (number % UPDATES_PER_COMMIT == 0) {
        server.post("/commit", "", HTTP_OK);
      }
    }

    /** A feed ends its imports with a line that the service refuses. */
    @Override
    public void misuse(int number) throws IOException {
      server.post("/documents", documents(0, DOCUMENTS_PER_IMPORT) + "END", HTTP_BAD_REQUEST);
    }

    private String documents(int first, int count) {
      return IntStream.range(first, first + count)
          .mapToObj(id -> id + ":" + text() + "\n")
          .collect(Collectors.joining());
    }

    private String text() {
      return IntStream.range(0, WORDS_PER_DOCUMENT)
          .mapToObj(i -> word())
          .collect(Collectors.joining(" "));
    }

    /** Some words are far commoner than others, as in any language. All are equally long. */
    private String word() {
      return "w" + (10_000 + (int) Math.pow(VOCABULARY, random.nextDouble()));
    }
  }
}
