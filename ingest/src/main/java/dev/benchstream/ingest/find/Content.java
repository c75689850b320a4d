package dev.benchstream.ingest.find;

import java.io.IOException;
import java.io.InputStream;

/** Bytes that can be read more than once. */
interface Content {
  InputStream open() throws IOException;
}
