/** The parts of the alert settings that are no API. */
package dev.benchstream.alert.internal;
