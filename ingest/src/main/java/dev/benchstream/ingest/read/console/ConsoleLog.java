package dev.benchstream.ingest.read.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Finds the result blocks in a job's output, and the benchmarks that began but printed none. Most
 * logs have none, so a log is searched for a few fixed strings, and only the lines near them are
 * decoded.
 */
public final class ConsoleLog {
  private static final int CHUNK_BYTES = 1 << 18;
  private static final int MAX_BLOCKS = 10_000;
  private static final long MAX_ARGUMENT_BYTES = 64 << 20;

  /** How many lines after a sign are read, to reach a banner's title or the settings below it. */
  private static final int LINES_AFTER_SIGN = 4;

  /** All that trtllm-bench says before its results, which is too little to make a run of. */
  static final String TRTLLM_START = "Preparing to run ";

  private static final Pattern TRTLLM_STARTS =
      Pattern.compile("\\[TRT-LLM].*" + TRTLLM_START + "\\w+ benchmark");

  private static final Pattern ESCAPES =
      Pattern.compile("\\e(\\[[0-9;?]*[ -/]*[@-~]|[_\\]][^\\a\\e]{0,200}\\a)");

  /**
   * What a log holds, in its order.
   *
   * @param results in the layout of the tool's own JSON, and not yet filtered
   * @param faults one for each block that cannot be read
   */
  public record Blocks(List<ObjectNode> results, List<String> faults) {}

  private final Blocks blocks = new Blocks(new ArrayList<>(), new ArrayList<>());

  /** Of all before the line that is being read, which may tell two nights' crashes apart. */
  private final CRC32C checksum = new CRC32C();

  /** The places in the results of launches that left neither a block nor a traceback. */
  private final Deque<Integer> silent = new ArrayDeque<>();

  private Launch launch = Launch.unseen();
  private @Nullable ResultBlock open;
  private @Nullable Launch trtllm;
  private int linesWanted;
  private long argumentBytes;

  private ConsoleLog() {}

  /** Reads UTF-8 to its end, once. */
  public static Blocks read(InputStream in) throws IOException {
    ConsoleLog log = new ConsoleLog();
    byte[] buffer = new byte[CHUNK_BYTES];
    int kept = 0;
    for (boolean more = true; more; ) {
      int length = kept + in.readNBytes(buffer, kept, buffer.length - kept);
      more = length == buffer.length;
      int end = more ? afterLastLine(buffer) : length;
      log.search(buffer, end);
      kept = length - end;
      System.arraycopy(buffer, end, buffer, 0, kept);
    }
    log.close();
    log.abandon();
    log.abandonTrtllm();
    return log.blocks;
  }

  /** Whether a piece of a log shows that a benchmark ran. */
  public static boolean mentionsBenchmark(byte[] piece) {
    String text = new String(piece, ISO_8859_1);
    return Stream.of(
            "Serving Benchmark Result", "PERFORMANCE OVERVIEW", "num_prompts=", TRTLLM_START)
        .anyMatch(text::contains);
  }

  // A line that fills the buffer is cut, as no line of a result is that long.
  private static int afterLastLine(byte[] buffer) {
    int end = buffer.length;
    while (end > 0 && !endsLine(buffer[end - 1])) {
      end--;
    }
    return end == 0 ? buffer.length : end;
  }

  // A progress bar redraws itself after a bare CR.
  private static boolean endsLine(byte character) {
    return character == '\n' || character == '\r';
  }

  private void search(byte[] bytes, int length) {
    int summed = 0;
    for (int from = 0; from < length; ) {
      if (open == null && linesWanted == 0) {
        from = Markers.next(bytes, from, length);
        if (from == length) {
          break;
        }
        while (from > 0 && !endsLine(bytes[from - 1])) {
          from--;
        }
      }
      int to = from;
      while (to < length && !endsLine(bytes[to])) {
        to++;
      }
      if (to > from) {
        linesWanted =
            Markers.next(bytes, from, to) < to ? LINES_AFTER_SIGN : Math.max(0, linesWanted - 1);
        // A log that was copied from a web page has no-break spaces.
        String line = new String(bytes, from, to - from, UTF_8).replace('\u00a0', ' ');
        checksum.update(bytes, summed, from - summed);
        summed = from;
        accept(ESCAPES.matcher(line).replaceAll(""));
      }
      from = to + 1;
    }
    checksum.update(bytes, summed, length - summed);
  }

  private void accept(String line) {
    Optional<Layout> opened = Layout.openedBy(line);
    if (opened.isPresent()) {
      close();
      begin(opened.get(), line);
    } else if (Arguments.areIn(line)) {
      close();
      Launch next = Launch.at(line);
      if (!launch.isRepeatedBy(next)) {
        abandon();
      }
      launch = next;
    } else if (line.contains(TRTLLM_START) && TRTLLM_STARTS.matcher(line).find()) {
      close();
      // Each rank may print the line, so only an error shows that the last start is over.
      if (trtllm != null && trtllm.hasRaised()) {
        abandonTrtllm();
      }
      trtllm = Launch.unseen();
    } else if (open == null) {
      launch.accept(line);
      Optional.ofNullable(trtllm).ifPresent(started -> started.accept(line));
    } else if (!open.accept(line)) {
      close();
    }
  }

  private void begin(Layout layout, String line) {
    if (layout != Layout.SERVING) {
      trtllm = null;
      abandon();
    } else if (!launch.promisesBlock() && !silent.isEmpty()) {
      // Clients that ran side by side print all their arguments first.
      blocks.results.remove(silent.pop().intValue());
    }
    keepArguments();
    open = new ResultBlock(layout, launch.settings(), line);
    launch = launch.next();
  }

  private void abandon() {
    if (launch.promisesBlock()) {
      keepArguments();
      int number = nextNumber();
      if (!launch.hasRaised()) {
        silent.push(blocks.results.size());
      }
      blocks.results.add(ResultBlock.crash(launch, number, checksum.getValue()));
    }
  }

  private void abandonTrtllm() {
    if (trtllm != null) {
      blocks.faults.add(
          "benchmark "
              + nextNumber()
              + ": trtllm-bench began but printed no result, so it crashed or is still running");
    }
  }

  private void close() {
    if (open == null) {
      return;
    }
    int number = nextNumber();
    try {
      blocks.results.add(open.document());
    } catch (UserError e) {
      blocks.faults.add("result block " + number + ": " + e.getMessage());
    }
    open = null;
  }

  private void keepArguments() {
    argumentBytes += launch.heapBytes();
    if (argumentBytes > MAX_ARGUMENT_BYTES) {
      throw new UserError("the arguments of its runs are over the limit of 64 MiB; split the log");
    }
  }

  private int nextNumber() {
    int number = blocks.results.size() + blocks.faults.size() + 1;
    if (number > MAX_BLOCKS) {
      throw new UserError("more result blocks in one log than the limit of " + MAX_BLOCKS);
    }
    return number;
  }
}
