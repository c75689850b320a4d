package dev.benchstream.schemas.event;

import java.util.List;

/**
 * Some of a run's requests, as a publisher puts them on the {@code raw} topic. The record's key
 * names the run.
 *
 * @param plainEvents they were read from plain events, and not from a known tool's lines
 */
public record RawRequests(List<Request> requests, boolean plainEvents) {}
