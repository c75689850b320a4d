/**
 * What every command is made of: its terminal, its exit codes, and the flags that name files, a
 * server or a broker.
 */
package dev.benchstream.cli.command;
