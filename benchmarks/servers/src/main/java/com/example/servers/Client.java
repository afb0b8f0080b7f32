package com.example.servers;

/** The users of one server. One thread makes all calls, and each call waits for the answer. */
interface Client {
  /** Ordinary work, after any amount of which the server holds a bounded amount of data. */
  void use(int number) throws Exception;

  /** Leaves the same amount of memory behind in the server each time. */
  void misuse(int number) throws Exception;
}
