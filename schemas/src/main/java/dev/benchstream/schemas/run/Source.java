package dev.benchstream.schemas.run;

import dev.benchstream.schemas.text.Word;

/**
 * Where a field's value came from. Kinds are in order of precedence.
 *
 * @param place the flag, or the path within the file, such as {@code
 *     input_config.loadgen.concurrency}
 */
public record Source(Kind kind, String place) {
  /** That of an imported row's time. */
  public static final Source HISTORY = new Source(Kind.FLAG, "the history");

  /** The same, for the first row of its file with that series, time and labels. */
  public static final Source SOLE_ROW = new Source(Kind.FLAG, "its row of the history");

  /** The kinds of origin, strongest first. */
  public enum Kind implements Word {
    FLAG,
    /** {@code --path-labels} or a folder's {@code benchstream.yaml}. */
    FOLDER_RULE,
    /** The requests' own timestamps. */
    RECORDS,
    FILE,
    /** The wrapped benchmark's command line, or its job's environment. */
    COMMAND,
    DIRECTORY_NAME,
    /** The tool's documented default for a setting that the file leaves out. */
    TOOL_DEFAULT,
    FILE_TIME,
    /** Nothing gave a time, so it is when the run reached the log. */
    ARRIVAL
  }
}
