/**
 * Calculations that several packages of this module share. They depend on none of those packages,
 * and are no API.
 */
package dev.benchstream.analyze.internal;
