/**
 * Puts one running benchstream together: its data folder, a broker if asked for, the pipeline, the
 * catalog and HTTP.
 */
package dev.benchstream.server;
