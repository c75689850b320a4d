/**
 * What standing decisions mean to one series while it is judged: which runs are excluded, which
 * losses are accepted, and how much a waiver covers.
 */
package dev.benchstream.analyze.decision;
