package dev.benchstream.api.decision;

import dev.benchstream.access.Grant;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.text.UserError;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a search says of a problem; see {@link BisectResult}. */
public record BisectRequest(
    @Nullable String author,
    BisectResult.@Nullable Outcome outcome,
    @Nullable String good,
    @Nullable String bad,
    @Nullable String subject,
    @Nullable String commitAuthor,
    @Nullable Integer runs,
    @Nullable String reason) {

  BisectResult resolve(Problem problem, Grant grant, Instant now) {
    if (outcome == null) {
      throw new UserError("outcome must be culprit, range or no_loss");
    }
    if (runs == null || runs < 0) {
      throw new UserError("runs is needed, as a whole number from 0");
    }
    String from = commit("good", good);
    String to = commit("bad", bad);
    return new BisectResult(
        BisectResult.idOf(problem.id(), outcome, from, to),
        DecisionRequest.signature(author, grant),
        now,
        problem.id(),
        outcome,
        from,
        to,
        subject == null || subject.isBlank() ? null : DecisionRequest.text("subject", subject),
        commitAuthor == null || commitAuthor.isBlank()
            ? null
            : DecisionRequest.text("commit_author", commitAuthor),
        null,
        runs,
        DecisionRequest.text("reason", reason),
        true);
  }

  public static String commit(String field, @Nullable String id) {
    if (id == null || !id.matches("[0-9a-f]{7,64}")) {
      throw new UserError(field + " must be a commit's id, of 7 to 64 hexadecimal digits");
    }
    return id;
  }
}
