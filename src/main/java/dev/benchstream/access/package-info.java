/** Who may call the server: the file of tokens, and the scopes and clusters that each grants. */
package dev.benchstream.access;
