/**
 * What the records of earlier formats mean today. They are converted here as they are read, so that
 * the rest of the code knows only today's records.
 */
package dev.benchstream.schemas.upgrade;
