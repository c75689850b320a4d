package dev.benchstream.schemas.event;

/** What the normalize stage makes of a raw record. */
public sealed interface Normalized permits RunEvent, Rejection {}
