/**
 * Reports as people read them: one document is rendered for a terminal or as Markdown, and a
 * comparison also as JUnit XML.
 */
package dev.benchstream.report;
