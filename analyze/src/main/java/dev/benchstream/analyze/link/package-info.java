/**
 * Addresses of commits, ranges, CI jobs and tickets, made from the settings' templates. A run that
 * lacks a label of the template gets no link.
 */
package dev.benchstream.analyze.link;
