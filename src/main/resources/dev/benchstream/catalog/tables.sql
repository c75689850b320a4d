-- Every `body` is a record in its topic's Avro form; the other columns only serve look-ups.
-- Times are epoch milliseconds. `basis` orders judgements: see RecordHeaders.

CREATE TABLE stamp (value TEXT NOT NULL, edition TEXT NOT NULL DEFAULT (lower(hex(randomblob(8)))));
CREATE TABLE positions (topic TEXT PRIMARY KEY, next INTEGER NOT NULL);

-- `verdict` is the position of the one that holds for the run, and `label_names` a JSON array.
CREATE TABLE runs (
  id TEXT PRIMARY KEY, position INTEGER NOT NULL, time INTEGER NOT NULL,
  cluster TEXT NOT NULL, model TEXT, series TEXT NOT NULL, validity TEXT NOT NULL,
  arrived INTEGER NOT NULL, nanos INTEGER NOT NULL, sweep TEXT NOT NULL, commit_label TEXT, node TEXT,
  pull_request INTEGER NOT NULL, backfill INTEGER NOT NULL, commit_key TEXT, label_names TEXT NOT NULL,
  verdict INTEGER, ruling TEXT);
CREATE INDEX runs_by_sweep ON runs (sweep, time, nanos, id);
-- Where runs were before they changed, and where a correction put them: those sweeps change too.
CREATE TABLE moves (
  topic TEXT NOT NULL, position INTEGER NOT NULL, sweep TEXT NOT NULL, time INTEGER NOT NULL,
  cluster TEXT NOT NULL, commit_key TEXT);
CREATE INDEX moves_by_position ON moves (topic, position);
-- One for each filter: see RunSearch.
CREATE INDEX runs_by_time ON runs (time, id);
CREATE INDEX runs_by_cluster ON runs (cluster, time, id);
CREATE INDEX runs_by_model ON runs (model, time, id);
CREATE INDEX runs_by_validity ON runs (validity, time, id);
CREATE INDEX runs_by_ruling ON runs (ruling, time, id) WHERE ruling IS NOT NULL;
CREATE INDEX runs_by_cluster_and_ruling ON runs (cluster, ruling, time, id) WHERE ruling IS NOT NULL;
CREATE INDEX runs_by_commit ON runs (commit_key, time, id);
CREATE INDEX runs_by_series ON runs (series, time, id);
CREATE INDEX runs_by_position ON runs (position);
CREATE INDEX runs_on_nodes ON runs (cluster, time, sweep) WHERE node IS NOT NULL;
-- What nodes' offsets are learned from, so that no body need be read: see Visit.
CREATE TABLE visits (
  cluster TEXT, time INTEGER, nanos INTEGER, run TEXT, series TEXT NOT NULL, sweep TEXT NOT NULL, node TEXT NOT NULL,
  build TEXT, commit_label TEXT, figure TEXT NOT NULL, cost REAL NOT NULL,
  PRIMARY KEY (cluster, time, nanos, run)) WITHOUT ROWID;
-- Apart from `runs`, so that a filter scans narrow rows; and the profile apart from the rest.
CREATE TABLE run_bodies (id TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE profiled_runs (id TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE labels (key TEXT, value TEXT, time INTEGER, id TEXT, PRIMARY KEY (key, value, time, id)) WITHOUT ROWID;
-- The labels that describe a series: see SeriesLabels.
CREATE TABLE series_labels (
  series TEXT, key TEXT, time INTEGER, run TEXT, value TEXT NOT NULL, PRIMARY KEY (series, key, time, run)) WITHOUT ROWID;
-- The ids and fingerprints of every form in which a run has come.
CREATE TABLE marks (mark TEXT, run TEXT, PRIMARY KEY (mark, run)) WITHOUT ROWID;
CREATE TABLE spans (run TEXT PRIMARY KEY, span TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE series (id TEXT PRIMARY KEY, cluster TEXT NOT NULL, model TEXT, json TEXT NOT NULL, sweep TEXT NOT NULL);
CREATE INDEX series_by_sweep ON series (sweep);
CREATE INDEX series_by_model ON series (model);
-- `family` is from Lineage. `since` is when the series was first judged, and `published` when last.
CREATE TABLE statuses (
  series TEXT PRIMARY KEY, basis INTEGER NOT NULL, sweep TEXT NOT NULL, family TEXT NOT NULL,
  since INTEGER NOT NULL, published INTEGER NOT NULL, policy TEXT NOT NULL,
  last_run TEXT, last_verdict TEXT, silent_after INTEGER, body BLOB NOT NULL);
CREATE INDEX statuses_by_sweep ON statuses (sweep);
CREATE INDEX statuses_by_family ON statuses (family);
CREATE INDEX statuses_by_verdict ON statuses (last_verdict);
CREATE INDEX statuses_by_silence ON statuses (silent_after);

CREATE TABLE verdicts (position INTEGER PRIMARY KEY, run TEXT NOT NULL, body BLOB NOT NULL);
CREATE INDEX verdicts_by_run ON verdicts (run);
CREATE TABLE latest_verdicts (
  run TEXT PRIMARY KEY, position INTEGER NOT NULL, basis INTEGER NOT NULL, runs_read INTEGER NOT NULL,
  series TEXT NOT NULL, ruling TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE incident_events (
  position INTEGER PRIMARY KEY, id TEXT NOT NULL, incident TEXT NOT NULL, series TEXT NOT NULL,
  basis INTEGER NOT NULL, type TEXT NOT NULL, body BLOB NOT NULL);
CREATE INDEX events_by_incident ON incident_events (incident, type);
CREATE INDEX events_by_series ON incident_events (series, basis);
CREATE TABLE incidents (
  id TEXT PRIMARY KEY, position INTEGER NOT NULL, time INTEGER NOT NULL, series TEXT NOT NULL,
  cluster TEXT NOT NULL, model TEXT, state TEXT NOT NULL, first_bad_commit TEXT, confirmed INTEGER NOT NULL,
  commit_key TEXT);
CREATE INDEX incidents_by_commit ON incidents (commit_key);
CREATE INDEX incidents_by_series ON incidents (series, confirmed);
CREATE INDEX incidents_by_state ON incidents (state);
CREATE INDEX incidents_by_time ON incidents (time, id);


-- `time` is that of the first bad run, here and in `problems`.
CREATE TABLE losses (
  id TEXT PRIMARY KEY, incident TEXT NOT NULL, series TEXT NOT NULL, cluster TEXT NOT NULL, model TEXT,
  time INTEGER NOT NULL, first_bad_commit TEXT, basis INTEGER NOT NULL,
  active INTEGER NOT NULL, one_job INTEGER NOT NULL, held INTEGER NOT NULL, slow_node TEXT, body BLOB NOT NULL);
CREATE INDEX losses_of_nodes ON losses (cluster) WHERE slow_node IS NOT NULL;
CREATE INDEX losses_held ON losses (id) WHERE held;
CREATE INDEX losses_by_incident ON losses (incident);
CREATE INDEX losses_by_series ON losses (series, basis);
CREATE INDEX losses_by_time ON losses (time);

CREATE TABLE problem_events (
  position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, subject TEXT NOT NULL, basis INTEGER NOT NULL,
  quiet INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX problem_events_by_subject ON problem_events (subject, quiet);
CREATE TABLE problems (id TEXT PRIMARY KEY, position INTEGER NOT NULL, time INTEGER NOT NULL, state TEXT NOT NULL);
CREATE INDEX problems_by_time ON problems (time, id);
CREATE INDEX problems_by_state ON problems (state);
-- A merged or superseded problem keeps the losses that it last had.
CREATE TABLE members (problem TEXT, loss TEXT, PRIMARY KEY (problem, loss)) WITHOUT ROWID;
CREATE INDEX members_by_loss ON members (loss);
-- How far each alert channel has got, and what it knows or is owed: see Delivery.
CREATE TABLE channels (name TEXT PRIMARY KEY, position INTEGER NOT NULL, body BLOB NOT NULL);
CREATE TABLE receipts (channel TEXT, subject TEXT, json TEXT NOT NULL, PRIMARY KEY (channel, subject)) WITHOUT ROWID;
CREATE INDEX receipts_by_subject ON receipts (subject);
CREATE TABLE silences (id TEXT PRIMARY KEY, position INTEGER NOT NULL);
-- The runs after which a silence or a wanted rerun has been told.
CREATE TABLE told_silent (series TEXT, run TEXT, PRIMARY KEY (series, run)) WITHOUT ROWID;
CREATE TABLE told_doubts (series TEXT, commit_key TEXT, run TEXT, PRIMARY KEY (series, commit_key, run)) WITHOUT ROWID;

CREATE TABLE bisections (id TEXT PRIMARY KEY, position INTEGER NOT NULL, problem TEXT NOT NULL, body BLOB NOT NULL);
CREATE INDEX bisections_by_problem ON bisections (problem);
-- `time` is when a job was opened. `job_changes` has the records that counted.
CREATE TABLE jobs (
  id TEXT PRIMARY KEY, time INTEGER NOT NULL, kind TEXT NOT NULL, state TEXT NOT NULL, cluster TEXT NOT NULL,
  problem TEXT, sweep TEXT NOT NULL, commit_key TEXT NOT NULL, body BLOB NOT NULL);
CREATE INDEX jobs_by_time ON jobs (time, id);
CREATE INDEX jobs_by_state ON jobs (state, cluster);
CREATE INDEX jobs_by_problem ON jobs (problem);
CREATE INDEX jobs_by_sweep ON jobs (sweep, commit_key);
CREATE TABLE job_changes (position INTEGER PRIMARY KEY, cluster TEXT NOT NULL, time INTEGER NOT NULL, hands_out INTEGER NOT NULL);
CREATE INDEX job_changes_by_cluster ON job_changes (cluster, time);
CREATE TABLE measurements (job TEXT, number INTEGER, body BLOB NOT NULL, PRIMARY KEY (job, number));
CREATE TABLE workers (id TEXT PRIMARY KEY, cluster TEXT NOT NULL, seen INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX workers_by_time ON workers (seen);

-- The `body` of a correction lists only the first few of its runs. `corrected_runs` has all, each under its present id.
-- One record can stand for several decisions, which then share its position.
CREATE TABLE decisions (
  serial INTEGER PRIMARY KEY, position INTEGER NOT NULL, id TEXT NOT NULL UNIQUE, time INTEGER NOT NULL, receipt TEXT,
  on_problems INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX decisions_by_receipt ON decisions (receipt) WHERE receipt IS NOT NULL;
CREATE INDEX decisions_by_position ON decisions (position);
CREATE TABLE assignments (
  decision TEXT PRIMARY KEY, position INTEGER NOT NULL, problem TEXT NOT NULL, assignee TEXT, ticket TEXT);
CREATE INDEX assignments_by_problem ON assignments (problem);
CREATE TABLE revocations (decision TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE corrected_runs (run TEXT, correction INTEGER, PRIMARY KEY (run, correction)) WITHOUT ROWID;
CREATE INDEX corrected_runs_by_correction ON corrected_runs (correction);
-- Runs as they were published, while a correction stands. `runs` has them as corrected, or not at all.
CREATE TABLE originals (
  id TEXT PRIMARY KEY, position INTEGER NOT NULL, arrived INTEGER NOT NULL, cluster TEXT NOT NULL, body BLOB NOT NULL,
  present_id TEXT NOT NULL);
CREATE TABLE rejections (id TEXT PRIMARY KEY, time INTEGER NOT NULL, cluster TEXT, run TEXT, body BLOB NOT NULL);
CREATE INDEX rejections_by_time ON rejections (time, id);
