/** Runs, decisions and stored history in the shapes that several resources show them in. */
package dev.benchstream.api.view;
