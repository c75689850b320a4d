/**
 * What a notification says, in words that no receiver has shaped yet. Every channel renders the
 * same one.
 */
package dev.benchstream.alert.message;
