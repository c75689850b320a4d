package dev.benchstream.alert;

import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.text.Json;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A Slack incoming webhook: one message for a bulletin, or for incidents that share an onset. */
final class SlackChannel implements Channel {
  private static final int MAX_CHARACTERS = 2900;
  private static final int MAX_LISTED = 8;

  private final URI url;

  SlackChannel(Credentials credentials) {
    if (credentials.secret().isPresent()) {
      throw new UserError("Slack takes no secret besides its URL; use url_file or url_env");
    }
    url = credentials.requiredUrl();
  }

  @Override
  public URI url() {
    return url;
  }

  @Override
  public Duration spacing() {
    return Duration.ofSeconds(1);
  }

  @Override
  public List<Post> posts(List<Notice> notices) {
    return groups(notices).stream()
        .map(
            group ->
                post(
                    group.get(0).subject()
                        + (group.size() > 1 ? " and " + (group.size() - 1) + " more" : ""),
                    text(group)))
        .toList();
  }

  @Override
  public List<Post> posts(Announcement announcement) {
    StringBuilder text = new StringBuilder("*" + announcement.news() + "*\n");
    text.append(entry(announcement.link(), announcement.place(), announcement.summary()));
    announcement.details().forEach(line -> appendIfFits(text, escape(line)));
    return List.of(post(announcement.subject(), text.toString()));
  }

  private static Post post(String subject, String text) {
    return Post.of(
        subject, Json.MAPPER.createObjectNode().put("text", text).put("unfurl_links", false));
  }

  private static List<List<Notice>> groups(List<Notice> notices) {
    List<List<Notice>> groups = new ArrayList<>();
    // A notice never joins a message that precedes earlier news of its own series.
    Map<String, Integer> lastGroupOfSeries = new HashMap<>();
    for (Notice notice : notices) {
      int index = lastGroupOfSeries.getOrDefault(notice.incident().series(), -1) + 1;
      while (index < groups.size() && !belongTogether(groups.get(index).get(0), notice)) {
        index++;
      }
      if (index == groups.size()) {
        groups.add(new ArrayList<>());
      }
      groups.get(index).add(notice);
      lastGroupOfSeries.put(notice.incident().series(), index);
    }
    return groups;
  }

  private static boolean belongTogether(Notice one, Notice other) {
    return one.news().equals(other.news()) && Onsets.shared(one.incident(), other.incident());
  }

  /** The worst incident in full, then as many of the others as fit. */
  private static String text(List<Notice> group) {
    List<Notice> worstFirst =
        group.stream()
            .sorted(
                Comparator.comparingDouble((Notice notice) -> -notice.incident().severityPercent()))
            .toList();
    Notice worst =
        worstFirst
            .get(0)
            .apartFrom(
                group.stream().map(notice -> notice.incident().id()).collect(Collectors.toSet()));
    StringBuilder text =
        new StringBuilder(
            "*" + worst.news() + (group.size() > 1 ? " in " + group.size() + " series*\n" : "*\n"));
    text.append(entry(worst));
    worst.details().forEach(line -> appendIfFits(text, escape(line)));
    int listed = 1;
    while (listed < Math.min(group.size(), MAX_LISTED)
        && appendIfFits(text, "• " + entry(worstFirst.get(listed)))) {
      listed++;
    }
    return listed == group.size()
        ? text.toString()
        : text + "\n• and " + (group.size() - listed) + " more";
  }

  private static boolean appendIfFits(StringBuilder text, String line) {
    boolean fits = text.length() + line.length() < MAX_CHARACTERS;
    if (fits) {
      text.append('\n').append(line);
    }
    return fits;
  }

  private static String entry(Notice notice) {
    return entry(notice.link(), notice.place(), notice.summary());
  }

  private static String entry(URI page, String place, String summary) {
    String link = "<" + escape(page.toString()) + "|" + escape(place) + ">";
    String whole = link + ": " + escape(summary);
    return whole.length() < MAX_CHARACTERS ? whole : link;
  }

  // All that Slack decodes, and enough that no label can make a mention or a disguised link.
  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
