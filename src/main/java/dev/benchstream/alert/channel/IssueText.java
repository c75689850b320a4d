package dev.benchstream.alert.channel;

import dev.benchstream.alert.message.Announcement;
import dev.benchstream.alert.message.Notification;
import dev.benchstream.report.Document;
import dev.benchstream.schemas.problem.Delivery;
import java.util.List;

/** A notification as the title and the Markdown of an issue or a comment. */
record IssueText(Notification notification) {
  private static final int LONGEST_TITLE = 200;

  /** A title has no markup but code spans, and no way to escape those or references. */
  String title() {
    String title =
        notification.words().headline().replace('`', '\'').replaceAll("[@#]", "$0\u200b");
    return title.codePointCount(0, title.length()) <= LONGEST_TITLE
        ? title
        : title.substring(0, title.offsetByCodePoints(0, LONGEST_TITLE)) + "...";
  }

  /** Ends with marks that GitHub does not show, by which it is found again. */
  String body() {
    Announcement words = notification.words();
    Document document =
        new Document()
            .heading(words.news() + ": " + words.place())
            .paragraph("Worst: " + words.summary());
    words.details().forEach(document::item);
    Delivery.Ticket own = notification.ticket();
    // One by one, or a range would hide the link to the culprit.
    words.links().stream()
        .filter(link -> own == null || !link.url().equals(own.url()))
        .forEach(link -> document.links(List.of(link)));
    return document.markdown()
        + "\n[Open in benchstream](<"
        + words.link()
        + ">)\n\n"
        + problemMark()
        + "\n"
        + eventMark()
        + "\n";
  }

  String problemMark() {
    return "<!-- benchstream problem " + notification.event().subject() + " -->";
  }

  String eventMark() {
    return "<!-- benchstream event " + notification.event().id() + " -->";
  }
}
