package dev.benchstream.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlTest {
  private static final String UP_TO = "SELECT n FROM numbers WHERE n <= ? ORDER BY n";

  @AutoClose private Sql sql;

  @BeforeEach
  void open(@TempDir Path folder) {
    sql = new Sql(folder.resolve("test.db"));
    sql.script(
        "CREATE TABLE numbers (n INTEGER PRIMARY KEY); INSERT INTO numbers VALUES (1), (2), (3)");
  }

  @Test
  void aQueryOutlivesMoreOthersThanAreKept() {
    List<Integer> numbers =
        sql.list(
            row -> {
              IntStream.range(0, 1000).forEach(i -> sql.list(Sql::text, "SELECT " + i));
              return row.getInt(1);
            },
            UP_TO,
            3);
    assertThat(numbers).containsExactly(1, 2, 3);
  }

  @Test
  void aQueryMayRunWithinItself() {
    assertThat(
            sql.list(row -> String.join("", sql.list(Sql::text, UP_TO, row.getInt(1))), UP_TO, 3))
        .containsExactly("1", "12", "123");
  }

  @Test
  void aStatementThatFailedRunsAgain() {
    String insert = "INSERT INTO numbers VALUES (?)";
    assertThatThrownBy(() -> sql.update(insert, 1)).isInstanceOf(Sql.Fault.class);
    assertThat(sql.update(insert, 4)).isOne();
  }
}
