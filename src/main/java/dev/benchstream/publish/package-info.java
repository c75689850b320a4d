/** Sends the runs that were found to a broker or a server, and says what became of each file. */
package dev.benchstream.publish;
