/** The route that lists each pool's nodes, with their offsets over time. */
package dev.benchstream.api.node;
