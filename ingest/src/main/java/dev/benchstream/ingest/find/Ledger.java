package dev.benchstream.ingest.find;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.Rejection;
import dev.benchstream.schemas.text.Faults;
import java.io.EOFException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the search could not use. */
final class Ledger {
  static final String UNRELATED = "not a result file";

  final List<Rejection> rejections = new ArrayList<>();
  final List<Finds.Skipped> skipped = new ArrayList<>();

  void reject(String file, @Nullable Long line, String reason) {
    rejections.add(new Rejection(file, line, reason));
  }

  void reject(String file, Exception cause) {
    reject(file, null, describe(cause));
  }

  void skip(String file, String reason) {
    skipped.add(new Finds.Skipped(file, reason));
  }

  static String describe(Exception cause) {
    if (cause instanceof JsonProcessingException json) {
      return LenientJson.cause(json);
    }
    return cause instanceof EOFException
        ? "the compressed data ends early: the file was cut short"
        : Faults.describe(cause);
  }
}
