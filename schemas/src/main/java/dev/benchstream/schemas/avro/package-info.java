/**
 * The topics, and their values in Avro. Schemas are derived from the records, so these are the only
 * definition. It also reads plain events that load generators write in Avro.
 */
package dev.benchstream.schemas.avro;
