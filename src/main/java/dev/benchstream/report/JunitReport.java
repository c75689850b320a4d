package dev.benchstream.report;

import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.compare.MissingPoint;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Ruling;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * A report as JUnit XML. A regression is a failure. What could not be judged is an error, since
 * test dashboards show a skipped test as harmless. Only a point that need not be there is skipped.
 */
public final class JunitReport {
  private static final Pattern NOT_XML =
      Pattern.compile("[^\\n\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

  private JunitReport() {}

  /** {@code outcome} is the element that holds the details. */
  private record Case(String name, String outcome, String type, String message, String details) {}

  public static String of(
      ComparisonReport report, List<Rejection> rejected, ComparisonReport.IfMissing ifMissing) {
    List<Case> cases = new ArrayList<>(report.points().stream().map(JunitReport::caseOf).toList());
    for (MissingPoint point : report.missing()) {
      boolean fails = ifMissing != ComparisonReport.IfMissing.NOTHING || point.attempt() != null;
      cases.add(
          new Case(
              point.name(),
              fails ? "error" : "skipped",
              fails ? "incomplete" : "missing",
              Cells.missing(point),
              ""));
    }
    report
        .mislabelled()
        .forEach(why -> cases.add(new Case("labels", "error", "mislabelled", why, "")));
    rejected.forEach(
        rejection ->
            cases.add(
                new Case(
                    rejection.file(),
                    "error",
                    "rejected",
                    rejection.reason(),
                    rejection.toString())));
    if (report.points().isEmpty() && rejected.isEmpty()) {
      cases.add(new Case("input", "error", report.verdict().word(), "no runs found", ""));
    }
    StringWriter text = new StringWriter();
    try {
      write(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text), cases);
    } catch (XMLStreamException e) {
      throw new IllegalStateException("writing to a string cannot fail", e);
    }
    return text + "\n";
  }

  private static Case caseOf(ComparisonReport.Point point) {
    String details =
        Stream.of(
                Stream.of(point.reason()),
                Cells.remarks(point).stream(),
                point.comparisons().stream()
                    .map(figure -> figure.ruling().word() + ": " + Wording.describe(figure)))
            .flatMap(lines -> lines)
            .map(Text::printable)
            .collect(Collectors.joining("\n", "", "\n"));
    Ruling verdict = point.verdict();
    String outcome =
        verdict == Ruling.REGRESSION ? "failure" : verdict.exitCode() == 0 ? "system-out" : "error";
    return new Case(point.series().name(), outcome, verdict.word(), point.reason(), details);
  }

  private static void write(XMLStreamWriter xml, List<Case> cases) throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", "benchstream");
    xml.writeAttribute("tests", String.valueOf(cases.size()));
    for (String outcome : List.of("failure", "error")) {
      xml.writeAttribute(
          outcome + "s",
          String.valueOf(cases.stream().filter(test -> test.outcome.equals(outcome)).count()));
    }
    for (Case test : cases) {
      xml.writeCharacters("\n");
      xml.writeStartElement("testcase");
      xml.writeAttribute("classname", "benchstream");
      xml.writeAttribute("name", legal(Text.printable(test.name)));
      xml.writeStartElement(test.outcome);
      if (!test.outcome.equals("system-out")) {
        xml.writeAttribute("type", test.type);
        xml.writeAttribute("message", legal(Text.printable(test.message)));
      }
      xml.writeCharacters(legal(test.details));
      xml.writeEndElement();
      xml.writeEndElement();
    }
    xml.writeEndDocument();
    xml.close();
  }

  // The writer escapes markup, but lets through characters that no XML parser accepts.
  private static String legal(String text) {
    return NOT_XML.matcher(text).replaceAll("");
  }
}
