-- Every `body` is a record in its topic's Avro form; the other columns only serve look-ups.
-- Times are epoch milliseconds. `basis` orders judgements: see Stamps.

CREATE TABLE stamp (value TEXT NOT NULL);
CREATE TABLE positions (topic TEXT PRIMARY KEY, next INTEGER NOT NULL);

CREATE TABLE runs (
  id TEXT PRIMARY KEY, position INTEGER NOT NULL, time INTEGER NOT NULL,
  cluster TEXT NOT NULL, model TEXT, series TEXT NOT NULL, validity TEXT NOT NULL,
  arrived INTEGER NOT NULL);
CREATE INDEX runs_by_time ON runs (time, id);
CREATE INDEX runs_by_series ON runs (series, time, id);
CREATE INDEX runs_by_position ON runs (position);
-- Apart from `runs`, so that a filter scans narrow rows; and the profile apart from the rest.
CREATE TABLE run_bodies (id TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE profiled_runs (id TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE labels (run TEXT, key TEXT, value TEXT, PRIMARY KEY (key, value, run)) WITHOUT ROWID;
-- The ids and fingerprints of every form in which a run has come.
CREATE TABLE marks (mark TEXT, run TEXT, PRIMARY KEY (mark, run)) WITHOUT ROWID;
CREATE TABLE spans (run TEXT PRIMARY KEY, span TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE series (id TEXT PRIMARY KEY, cluster TEXT NOT NULL, model TEXT, json TEXT NOT NULL);
CREATE INDEX series_by_model ON series (model);
CREATE TABLE statuses (series TEXT PRIMARY KEY, basis INTEGER NOT NULL, body BLOB NOT NULL);

CREATE TABLE verdicts (position INTEGER PRIMARY KEY, run TEXT NOT NULL, body BLOB NOT NULL);
CREATE INDEX verdicts_by_run ON verdicts (run);
CREATE TABLE latest_verdicts (
  run TEXT PRIMARY KEY, position INTEGER NOT NULL, basis INTEGER NOT NULL, runs_read INTEGER NOT NULL,
  series TEXT NOT NULL, ruling TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE incident_events (
  position INTEGER PRIMARY KEY, id TEXT NOT NULL, incident TEXT NOT NULL, series TEXT NOT NULL,
  basis INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX events_by_incident ON incident_events (incident);
CREATE INDEX events_by_series ON incident_events (series);
CREATE TABLE incidents (
  id TEXT PRIMARY KEY, position INTEGER NOT NULL, time INTEGER NOT NULL, series TEXT NOT NULL,
  cluster TEXT NOT NULL, model TEXT, state TEXT NOT NULL, first_bad_commit TEXT);
CREATE INDEX incidents_by_time ON incidents (time, id);
CREATE INDEX incidents_by_commit ON incidents (first_bad_commit);

CREATE TABLE decisions (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, body BLOB NOT NULL);

CREATE TABLE rejections (id TEXT PRIMARY KEY, time INTEGER NOT NULL, cluster TEXT, run TEXT, body BLOB NOT NULL);
CREATE INDEX rejections_by_time ON rejections (time, id);
