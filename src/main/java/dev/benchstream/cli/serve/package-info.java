/**
 * The commands that run a server or look after one: {@code serve}, {@code demo} and {@code alerts}.
 */
package dev.benchstream.cli.serve;
