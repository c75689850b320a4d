package dev.benchstream.schemas;

/**
 * Where a field's value came from. Kinds are in order of precedence.
 *
 * @param place the flag, or the path within the file, such as {@code
 *     input_config.loadgen.concurrency}
 */
public record Source(Kind kind, String place) {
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
