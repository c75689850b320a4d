/** Routes that list, show and export runs: ended, arriving, and what could not be read. */
package dev.benchstream.api.run;
