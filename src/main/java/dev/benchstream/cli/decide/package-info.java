/** The commands that record decisions. The server checks what they ask for. */
package dev.benchstream.cli.decide;
