package dev.benchstream.ingest.file;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.text.Faults;
import java.io.EOFException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the search could not use. */
public final class SkippedFiles {
  public static final String UNRELATED = "not a result file";
  public static final String HISTORY =
      "it may be a history, which only publish and backtest read, and only if given the file itself";

  public static final String GONE =
      "its job's record lists it, but it has been written over or deleted";

  private final List<Rejection> rejections = new ArrayList<>();
  private final List<Map.Entry<String, String>> skipped = new ArrayList<>();

  private long bytesLeft = Long.MAX_VALUE;

  /** Ends the whole search, so it is no error about one file. */
  public static final class TooMuch extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Bounds the heap that the search may keep, as {@link #keep} counts it. */
  public void limitTo(long bytes) {
    bytesLeft = bytes;
  }

  /** Counts something that is kept until the search ends; throws {@link TooMuch} past the limit. */
  public void keep(long bytes) {
    bytesLeft -= bytes;
    if (bytesLeft < 0) {
      throw new TooMuch();
    }
  }

  public List<Rejection> rejections() {
    return List.copyOf(rejections);
  }

  /** Each file with its reason. */
  public List<Map.Entry<String, String>> skipped() {
    return List.copyOf(skipped);
  }

  public void reject(Rejection rejection) {
    keep(2L * rejection.toString().length());
    rejections.add(rejection);
  }

  public void reject(String file, @Nullable Long line, String reason) {
    reject(new Rejection(file, line, reason));
  }

  public void reject(String file, Exception cause) {
    reject(file, null, describe(cause));
  }

  public void skip(String file, String reason) {
    skipped.add(Map.entry(file, reason));
  }

  public static String describe(Exception cause) {
    if (cause instanceof JsonProcessingException json) {
      return LenientJson.cause(json);
    }
    return cause instanceof EOFException
        ? "the compressed data ends early: the file was cut short"
        : Faults.describe(cause);
  }
}
