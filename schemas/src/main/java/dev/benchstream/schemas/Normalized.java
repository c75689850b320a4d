package dev.benchstream.schemas;

/** What the normalize stage makes of a raw record. */
public sealed interface Normalized permits RunEvent, Rejection {}
