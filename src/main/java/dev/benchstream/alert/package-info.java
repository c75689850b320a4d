/**
 * Gets each event to each channel once: decides what a channel has yet to hear, sends it, tries
 * again, and records the outcome in the log.
 */
package dev.benchstream.alert;
