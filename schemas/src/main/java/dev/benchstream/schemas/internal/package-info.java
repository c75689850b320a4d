/**
 * What the modules share without offering it as API: the settings that travel as labels, the
 * figures that only soundness reads, and a few string helpers. It depends on no other package.
 */
package dev.benchstream.schemas.internal;
