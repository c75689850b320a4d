/** Routes for problems and incidents, and for the reruns that would settle a doubt. */
package dev.benchstream.api.problem;
