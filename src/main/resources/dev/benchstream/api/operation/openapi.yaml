openapi: 3.1.0
info:
  title: benchstream
  version: "1"
  description: >-
    Runs, series, incidents and decisions of a regression watch for LLM inference benchmarks.
    What is unknown is null or absent, never 0. Later versions may add fields and words.
    `x-scope` is the scope that a token needs, on a server that has tokens.
security: [{}, {token: []}]

paths:
  /healthz:
    get:
      summary: Whether the process is alive
      x-scope: nothing
      responses:
        "200":
          description: Alive
          content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
        default: {$ref: "#/components/responses/Error"}
  /readyz:
    get:
      summary: Whether the catalog has caught up and no stage is stuck
      x-scope: nothing
      responses:
        "200":
          description: Ready
          content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      summary: Figures for Prometheus
      x-scope: read
      responses:
        "200":
          description: The text exposition format
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/channels:
    get:
      summary: The alert channels, and whether their messages arrive
      x-scope: read
      responses:
        "200":
          description: All that this server's settings name
          content: {application/json: {schema: {$ref: "#/components/schemas/Channels"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/openapi.yaml:
    get:
      summary: This description
      x-scope: nothing
      responses:
        "200":
          description: OpenAPI 3.1
          content: {application/yaml: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/schemas/event.schema.json:
    get:
      summary: The JSON Schema of a plain event
      x-scope: nothing
      responses:
        "200":
          description: The schema
          content: {application/json: {}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/schemas/event.avsc:
    get:
      summary: The Avro schema of a plain event
      x-scope: nothing
      responses:
        "200":
          description: The schema
          content: {application/json: {}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/schemas/{fingerprint}:
    get:
      summary: The Avro schema that a topic's value names, of this or any earlier release
      x-scope: nothing
      parameters:
        - name: fingerprint
          in: path
          required: true
          description: The value's bytes 3 to 10 in hexadecimal, or the 64-bit number that they make
          schema: {type: string}
      responses:
        "200":
          description: The schema
          content: {application/json: {}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/whoami:
    get:
      summary: What the caller may do
      x-scope: nothing
      responses:
        "200":
          description: Nothing is granted to a missing or unknown token
          content: {application/json: {schema: {$ref: "#/components/schemas/Grant"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs:
    get:
      summary: Runs, the latest benchmark time first
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/count"}
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/model"}
        - {$ref: "#/components/parameters/series"}
        - {$ref: "#/components/parameters/verdict"}
        - {$ref: "#/components/parameters/validity"}
        - {$ref: "#/components/parameters/label"}
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/until"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {$ref: "#/components/schemas/RunPage"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs.csv:
    get:
      summary: Every matching run as CSV, or `limit` of them
      description: Text that a spreadsheet would take for a formula or a number starts with an apostrophe.
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/model"}
        - {$ref: "#/components/parameters/series"}
        - {$ref: "#/components/parameters/verdict"}
        - {$ref: "#/components/parameters/validity"}
        - {$ref: "#/components/parameters/label"}
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/until"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: UTF-8 with a byte order mark
          content: {text/csv: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs.jsonl:
    get:
      summary: Every matching run as a flat JSON object on a line, or `limit` of them
      description: A label's column is `label.NAME`, and a figure's is its name. Values are as they are stored.
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/model"}
        - {$ref: "#/components/parameters/series"}
        - {$ref: "#/components/parameters/verdict"}
        - {$ref: "#/components/parameters/validity"}
        - {$ref: "#/components/parameters/label"}
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/until"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
        - {name: figure, in: query, description: "Such as time_to_first_token.p99; by default the usual ones", schema: {type: array, items: {type: string}}}
      responses:
        "200":
          description: The latest first
          content: {application/jsonl: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}:
    get:
      summary: One run, with its timeline and every verdict that it has had
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200":
          description: The run
          content: {application/json: {schema: {$ref: "#/components/schemas/RunDetail"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/live:
    get:
      summary: The latest window of each run that is arriving
      x-scope: read
      responses:
        "200":
          description: The windows
          content: {application/json: {schema: {$ref: "#/components/schemas/Live"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/live/{id}:
    get:
      summary: A run that is arriving, with up to 300 of its recent 10-second windows
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200":
          description: The run
          content: {application/json: {schema: {$ref: "#/components/schemas/Trail"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/rejections:
    get:
      summary: Lines and records that the pipeline could not read, the latest first
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/count"}
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/run"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {$ref: "#/components/schemas/RejectionPage"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/series:
    get:
      summary: Series with their state
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/model"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {$ref: "#/components/schemas/SeriesPage"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/series/{id}:
    get:
      summary: One series, with its siblings, incidents and decisions
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200":
          description: The series
          content: {application/json: {schema: {$ref: "#/components/schemas/SeriesDetail"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/series/{id}/history:
    get:
      summary: A series' runs in brief, the latest first
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/until"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {$ref: "#/components/schemas/HistoryPage"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/fleet:
    get:
      summary: Workloads by clusters, the worst row first
      description: A row is listed whole if one of its cells passes the filters. `clusters` and `models` ignore them, and `columns` counts the cells of the listed rows.
      x-scope: read
      parameters:
        - {name: q, in: query, description: "Words that the name, tool or branch must all hold", schema: {type: string}}
        - {$ref: "#/components/parameters/cluster"}
        - {name: health, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Health"}}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {$ref: "#/components/schemas/Fleet"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sweep:
    get:
      summary: A model's Pareto curves, and the highest load of each that meets the SLOs
      description: >-
        Without `by`, a point is its series' latest run that is not a pull request's.
        With it, a point is the median of a build's runs. Excluded runs never count.
      x-scope: read
      parameters:
        - {name: model, in: query, required: true, schema: {type: string}}
        - {$ref: "#/components/parameters/cluster"}
        - {name: slo, in: query, description: Such as time_to_first_token.p95<500ms, schema: {type: array, items: {type: string}}}
        - {name: per, in: query, schema: {$ref: "#/components/schemas/Divisor"}}
        - {name: by, in: query, description: A label whose values get curves of their own, schema: {type: string}}
        - {name: build, in: query, description: Those values; by default the latest two, schema: {type: array, maxItems: 8, items: {type: string}}}
        - {$ref: "#/components/parameters/all_builds"}
        - {$ref: "#/components/parameters/policy_slos"}
        - {$ref: "#/components/parameters/history"}
        - {$ref: "#/components/parameters/gpu_hour_cost"}
      responses:
        "200":
          description: The curves
          content: {application/json: {schema: {$ref: "#/components/schemas/Sweep"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sweep.csv:
    get:
      summary: The same for a spreadsheet, with a line for each load of each curve
      x-scope: read
      parameters:
        - {name: model, in: query, required: true, schema: {type: string}}
        - {$ref: "#/components/parameters/cluster"}
        - {name: slo, in: query, description: Such as time_to_first_token.p95<500ms, schema: {type: array, items: {type: string}}}
        - {name: per, in: query, schema: {$ref: "#/components/schemas/Divisor"}}
        - {name: by, in: query, description: A label whose values get curves of their own, schema: {type: string}}
        - {name: build, in: query, description: Those values; by default the latest two, schema: {type: array, maxItems: 8, items: {type: string}}}
        - {$ref: "#/components/parameters/all_builds"}
        - {$ref: "#/components/parameters/policy_slos"}
        - {$ref: "#/components/parameters/history"}
        - {$ref: "#/components/parameters/gpu_hour_cost"}
      responses:
        "200":
          description: UTF-8 with a byte order mark
          content: {text/csv: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/labels:
    get:
      summary: The names of labels, and the values of one, for choosing runs to compare
      x-scope: read
      parameters:
        - {name: name, in: query, description: The label whose values are wanted, schema: {type: string}}
      responses:
        "200":
          description: Up to 200 of each. The value that ran last is first, and pull requests count only for `pr`
          content:
            application/json:
              schema:
                type: object
                required: [names, values]
                properties:
                  names: {type: array, items: {type: string}}
                  values: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/incidents:
    get:
      summary: Incidents, the latest onset first
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/state"}
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/model"}
        - {$ref: "#/components/parameters/series"}
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/until"}
        - {$ref: "#/components/parameters/commit"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {$ref: "#/components/schemas/IncidentPage"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/incidents/{id}:
    get:
      summary: One incident, with its course and what moved with it
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200":
          description: The incident
          content: {application/json: {schema: {$ref: "#/components/schemas/IncidentDetail"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/problems:
    get:
      summary: Problems, the latest onset first
      x-scope: read
      parameters:
        - {name: state, in: query, description: "Comma-separated; by default all but merged", schema: {type: string}}
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/model"}
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/until"}
        - {$ref: "#/components/parameters/commit"}
        - {$ref: "#/components/parameters/team"}
        - {$ref: "#/components/parameters/assignee"}
        - {$ref: "#/components/parameters/ticket"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {$ref: "#/components/schemas/ProblemPage"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/problems/{id}:
    get:
      summary: One problem, with what its series have in common and what did not move
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200":
          description: The problem
          content: {application/json: {schema: {$ref: "#/components/schemas/ProblemDetail"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/problems/{id}/bisections:
    post:
      summary: Record how a search for the problem's culprit ended
      x-scope: decide
      parameters:
        - {$ref: "#/components/parameters/id"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/BisectRequest"}}}
      responses:
        "201":
          description: Recorded. The same answer again takes the earlier one's place
          content: {application/json: {schema: {$ref: "#/components/schemas/BisectResult"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/problems/{id}/measurements:
    post:
      summary: Record a run of a search that a person makes
      x-scope: decide
      parameters:
        - {$ref: "#/components/parameters/id"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/MeasurementByHand"}}}
      responses:
        "201":
          description: The search's job. A run that it has already changes nothing
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs:
    get:
      summary: Reruns and searches, the latest first
      x-scope: read
      parameters:
        - {name: state, in: query, schema: {type: array, items: {$ref: "#/components/schemas/JobState"}}}
        - {name: kind, in: query, schema: {type: array, items: {$ref: "#/components/schemas/JobKind"}}}
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {$ref: "#/components/schemas/JobPage"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Start a job
      x-scope: decide
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/JobRequest"}}}
      responses:
        "201":
          description: It is wanted
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}:
    get:
      summary: One job, with the runs of a search
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200":
          description: The job
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/cancel:
    post:
      summary: End a job, and the run that it has in hand
      x-scope: decide
      parameters:
        - {$ref: "#/components/parameters/id"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CancelRequest"}}}
      responses:
        "200":
          description: It is cancelled
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/workers:
    get:
      summary: The workers that are alive, and their clusters' budgets
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/cluster"}
      responses:
        "200":
          description: All of them
          content: {application/json: {schema: {$ref: "#/components/schemas/Workers"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/workers/claim:
    post:
      summary: Take the next run to make
      x-scope: work
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/WorkerCall"}}}
      responses:
        "200":
          description: The task that the worker has in hand, else the next; null if nothing is wanted
          content: {application/json: {schema: {type: object, required: [task], properties: {task: {oneOf: [{$ref: "#/components/schemas/Task"}, {type: "null"}]}}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/workers/heartbeat:
    post:
      summary: Renew the lease on a task, which otherwise ends after 90 seconds
      x-scope: work
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/WorkerCall"}}}
      responses:
        "200":
          description: Whether the task is still the worker's
          content: {application/json: {schema: {type: object, required: [go_on], properties: {go_on: {type: boolean}}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/workers/result:
    post:
      summary: Report on a task
      x-scope: work
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/WorkerCall"}}}
      responses:
        "200":
          description: Recorded, unless the task is no longer the worker's
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/workers/leave:
    post:
      summary: Give the worker's jobs back
      x-scope: work
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/WorkerCall"}}}
      responses:
        "200":
          description: It no longer counts as alive
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/nodes:
    get:
      summary: The nodes that had a job within 60 days of their cluster's last, with their offsets
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: A page of up to ten clusters, each with its slow nodes first
          content: {application/json: {schema: {$ref: "#/components/schemas/NodePage"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/reruns:
    get:
      summary: The runs that would settle a doubt, for up to 1000 series of the last week
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/model"}
      responses:
        "200":
          description: The latest first
          content: {application/json: {schema: {$ref: "#/components/schemas/Reruns"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/decisions:
    get:
      summary: Decisions, the latest first
      x-scope: read
      parameters:
        - {name: problem, in: query, description: Only those about this problem, schema: {type: string}}
        - {name: run, in: query, description: Only the standing withdrawals and relabellings of this run, schema: {type: string}}
        - {name: expiring, in: query, description: Only the standing waivers that end within seven days, schema: {type: boolean}}
        - {name: grouped, in: query, description: One for all that a request became, schema: {type: boolean}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {$ref: "#/components/schemas/DecisionPage"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Record a decision
      x-scope: decide
      parameters:
        - name: Idempotency-Key
          in: header
          description: The same request with the same key is recorded once; another request with it gets 422
          schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/DecisionRequest"}}}
      responses:
        "201":
          description: Kafka has it; verdicts and incidents follow in a moment
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Recorded"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/owners:
    get:
      summary: The teams and assignees that problems have had
      x-scope: read
      responses:
        "200":
          description: Up to 500 of each
          content: {application/json: {schema: {$ref: "#/components/schemas/Owners"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/decisions/plan:
    post:
      summary: What a decision would reach, without recording it
      x-scope: decide
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/DecisionRequest"}}}
      responses:
        "200":
          description: Nothing was changed
          content: {application/json: {schema: {$ref: "#/components/schemas/DecisionPlan"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/waivers:
    get:
      summary: The standing waivers, the first to expire first
      x-scope: read
      parameters:
        - {name: status, in: query, schema: {type: array, items: {$ref: "#/components/schemas/WaiverStatus"}}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {$ref: "#/components/schemas/WaiverPage"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Make a file's waivers the standing ones of that file, all or none
      x-scope: decide
      parameters:
        - {name: author, in: query, description: Needed on a server without tokens, schema: {type: string}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/WaiverFile"}}}
      responses:
        "200":
          description: What was changed
          content: {application/json: {schema: {$ref: "#/components/schemas/WaiverPlan"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/waivers/plan:
    post:
      summary: What applying a file would change
      x-scope: read
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/WaiverFile"}}}
      responses:
        "200":
          description: Nothing was changed
          content: {application/json: {schema: {$ref: "#/components/schemas/WaiverPlan"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/backup:
    get:
      summary: All that is kept for ever, as it stood at one moment, for `benchstream restore`
      x-scope: backup
      responses:
        "200":
          description: It is whole only if it ends as gzip must
          content: {application/gzip: {schema: {type: string, format: binary}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/report:
    get:
      summary: What has happened since a time, by default a week ago, and what needs someone now
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/model"}
        - {$ref: "#/components/parameters/team"}
        - {$ref: "#/components/parameters/assignee"}
        - {$ref: "#/components/parameters/ticket"}
      responses:
        "200":
          description: Each section has the first 200 of its total
          content: {application/json: {schema: {$ref: "#/components/schemas/Review"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/compare:
    get:
      summary: Hold two selections of stored runs against each other
      x-scope: read
      parameters:
        - {name: baseline, in: query, required: true, description: "A selector such as release=1.1, or a run's id", schema: {type: string}}
        - {name: candidate, in: query, required: true, schema: {type: string}}
        - {name: scope, in: query, description: A selector that narrows both sides, schema: {type: string}}
        - {name: allow_missing, in: query, description: Pass even if the candidate lacks some of the baseline's workloads, schema: {type: boolean}}
        - {name: ignore, in: query, description: Fields in which matched runs may differ, schema: {type: array, items: {type: string}}}
        - {$ref: "#/components/parameters/since"}
        - {$ref: "#/components/parameters/until"}
        - {$ref: "#/components/parameters/gpu_hour_cost"}
        - {name: format, in: query, schema: {enum: [json, markdown]}}
      responses:
        "200":
          description: The verdict, whatever it is
          content: {application/json: {schema: {$ref: "#/components/schemas/CompareReport"}}, text/markdown: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/gate:
    post:
      summary: Judge runs against a branch's history, without storing them
      x-scope: read
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/GateRequest"}}}
      responses:
        "200":
          description: The verdict, whatever it is
          content: {application/json: {schema: {$ref: "#/components/schemas/GateReport"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/gate/files:
    post:
      summary: Judge the files of an upload against the stored history, and store nothing
      x-scope: read
      parameters:
        - {name: cluster, in: query, required: true, description: The cluster whose history is the baseline, schema: {type: string}}
        - {$ref: "#/components/parameters/overrides"}
        - {name: path_labels, in: query, description: As `--path-labels`, schema: {type: string}}
        - {name: branch, in: query, description: As `--branch`, schema: {type: string}}
        - {name: base, in: query, description: As `--base`, schema: {type: string}}
        - {name: require_all, in: query, description: As `--require-all`, schema: {type: boolean}}
        - {name: format, in: query, description: "Default: by the Accept header, else json", schema: {enum: [json, markdown, junit]}}
      requestBody:
        content: {"*/*": {}}
      responses:
        "200":
          description: The report, whatever its verdict
          headers:
            Benchstream-Exit-Code: {description: What `gate` would exit with, schema: {type: integer}}
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/GateReport"}]
                required: [exit_code, rejected]
                properties:
                  exit_code: {type: integer, description: "2 if something was rejected or there was no run, whatever the verdict"}
                  rejected: {type: array, items: {$ref: "#/components/schemas/Rejection"}}
            text/markdown: {}
            application/xml: {}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/uploads:
    post:
      summary: Publish a tar, tar.gz or zip of result folders, one result file, or a history CSV
      x-scope: publish
      parameters:
        - {name: column, in: query, description: "As `--column`, for a history; may be repeated", schema: {type: string}}
        - {name: series_names, in: query, description: "As `--series-names`, for a history", schema: {type: string}}
        - {$ref: "#/components/parameters/publisher"}
        - {$ref: "#/components/parameters/overrides"}
        - {name: path_labels, in: query, description: As `--path-labels`, schema: {type: string}}
      requestBody:
        content: {"*/*": {}}
      responses:
        "200":
          description: Kafka has every run
          content: {application/json: {schema: {$ref: "#/components/schemas/Upload"}}}
        "422":
          description: Something was rejected, or there was no run. Kafka has the runs that are listed
          content: {application/json: {schema: {$ref: "#/components/schemas/Upload"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/live/start:
    post:
      summary: Start a live run, or show that it is still alive
      description: >-
        Without `key`, the body is the first line of the run's JSONL. It only names the run, and is
        not stored. With `key`, the body is empty or a start record of the raw topic.
      x-scope: publish
      parameters:
        - {$ref: "#/components/parameters/publisher"}
        - {$ref: "#/components/parameters/key"}
        - {$ref: "#/components/parameters/overrides"}
      requestBody:
        content: {"*/*": {}}
      responses:
        "200":
          description: Kafka has the start
          content: {application/json: {schema: {$ref: "#/components/schemas/LiveStart"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/live/records:
    post:
      summary: Append lines of aiperf's JSONL, or plain events in JSON or Avro, to a live run
      description: Up to 10 MiB. What follows the last line end is not taken; go on from `next_line`.
      x-scope: publish
      parameters:
        - {$ref: "#/components/parameters/publisher"}
        - {name: key, in: query, required: true, schema: {type: string}}
        - {name: line, in: query, required: true, description: The number of the body's first line in its file, schema: {type: integer, minimum: 1}}
      requestBody:
        content: {"*/*": {}}
      responses:
        "200":
          description: Kafka has every whole line
          content: {application/json: {schema: {$ref: "#/components/schemas/LiveRecords"}}}
        "422":
          description: Some lines were rejected. Kafka has the others
          content: {application/json: {schema: {$ref: "#/components/schemas/LiveRecords"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/live/requests:
    post:
      summary: Append requests to a live run, packed as `publish` packs them for the raw topic
      description: One Avro value of up to 900 kB.
      x-scope: publish
      parameters:
        - {$ref: "#/components/parameters/publisher"}
        - {name: key, in: query, required: true, schema: {type: string}}
      requestBody:
        content: {"*/*": {}}
      responses:
        "200":
          description: Kafka has the requests
          content: {application/json: {schema: {type: object, required: [run, records], properties: {run: {type: string}, records: {type: integer}}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/live/summaries:
    post:
      summary: Publish many runs that have a summary and no requests, such as the rows of a history
      description: Up to 10 MiB, with one finish record of the raw topic on each line.
      x-scope: publish
      parameters:
        - {$ref: "#/components/parameters/publisher"}
        - {$ref: "#/components/parameters/overrides"}
      requestBody:
        content: {"*/*": {}}
      responses:
        "200":
          description: Kafka has every run
          content: {application/json: {schema: {type: object, required: [runs], properties: {runs: {type: integer}}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/live/warnings:
    post:
      summary: Ask whether runs that were just sent start series by a stray label, or are withdrawn or relabelled
      x-scope: publish
      parameters:
        - {$ref: "#/components/parameters/publisher"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [runs, millis]
              properties:
                runs: {type: array, maxItems: 1000, items: {type: object, required: [id, tool, workload, labels]}}
                millis: {type: integer, description: How long ago the first of them was sent}
      responses:
        "200":
          description: Up to 20 sentences
          content: {application/json: {schema: {type: object, required: [warnings], properties: {warnings: {type: array, items: {type: string}}}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/live/finish:
    post:
      summary: Finish a live run
      description: >-
        The body is the tool's JSON summary, a finish record of the raw topic, or empty for a
        benchmark that left no summary. Without `key`, the summary is a run of its own.
      x-scope: publish
      parameters:
        - {$ref: "#/components/parameters/publisher"}
        - {$ref: "#/components/parameters/key"}
        - {$ref: "#/components/parameters/overrides"}
        - {name: records, in: query, description: How many distinct requests the run must have to be whole, schema: {type: integer, minimum: 0}}
      requestBody:
        content: {"*/*": {}}
      responses:
        "200":
          description: Kafka has the finish
          content: {application/json: {schema: {$ref: "#/components/schemas/LiveFinish"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/events:
    get:
      summary: Server-sent events
      description: >-
        The first event is `ready`, or `reset` when `Last-Event-ID` cannot be resumed from and the
        lists must be loaded again. Then come `window` (Window), `run` (Run), `verdict` (Verdict with
        cluster and model) and `incident` (Incident with `change`). `job` (Job), `worker`
        (Worker) and `decision` (the `id` of the first that a request became) come too, but like windows are not replayed. Each filter may be repeated.
        A comment is sent every 10 seconds. A reader that falls 4,096 events behind is cut off.
      x-scope: read
      parameters:
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/model"}
        - {$ref: "#/components/parameters/run"}
        - {name: Last-Event-ID, in: header, schema: {type: string}}
      responses:
        "200":
          description: The stream
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  responses:
    Error:
      description: 400 bad input, 401 no token, 403 not allowed, 404 unknown, 408 body too slow, 409 in the wrong state, 413 too large, 503 try again
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}

  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    cluster: {name: cluster, in: query, schema: {type: string}}
    model: {name: model, in: query, schema: {type: string}}
    series: {name: series, in: query, schema: {type: string}}
    run: {name: run, in: query, schema: {type: string}}
    verdict: {name: verdict, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Ruling"}}}
    validity: {name: validity, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Validity"}}}
    state: {name: state, in: query, schema: {type: array, items: {$ref: "#/components/schemas/State"}}}
    count: {name: count, in: query, description: "Also gives `total`, which reads the whole list", schema: {type: boolean}}
    label: {name: label, in: query, description: "KEY=VALUE; every key must match, with any of its values", schema: {type: array, items: {type: string}}}
    since: {name: since, in: query, description: A date or time; included, schema: {type: string}}
    until: {name: until, in: query, description: A date or time; not included, schema: {type: string}}
    commit: {name: commit, in: query, description: Of the first bad run; may be abbreviated, schema: {type: string}}
    team: {name: team, in: query, description: Of one of its series; empty for a series of no team, schema: {type: string}}
    assignee: {name: assignee, in: query, description: Empty for nobody, schema: {type: string}}
    ticket: {name: ticket, in: query, description: "Its name, its address or the end of that; empty for none", schema: {type: string}}
    gpu_hour_cost: {name: gpu_hour_cost, in: query, description: "The price of any GPU for an hour, in place of the policy's", schema: {type: number}}
    all_builds: {name: all_builds, in: query, description: "Without `build`, the latest eight values and not two", schema: {type: boolean}}
    policy_slos: {name: policy_slos, in: query, description: "Without `slo`, those that the policy sets for the model", schema: {type: boolean}}
    history: {name: history, in: query, description: Also say since when each capacity has held, schema: {type: boolean}}
    publisher: {name: cluster, in: query, required: true, description: Where the benchmark ran, schema: {type: string}}
    key: {name: key, in: query, description: From the run's start, schema: {type: string}}
    overrides:
      name: overrides
      in: query
      description: Each is a parameter of its own, and does what the flag of `publish` does. `label` (KEY=VALUE) may be repeated.
      style: form
      explode: true
      schema:
        type: object
        properties:
          label: {type: string}
          model: {type: string}
          endpoint_type: {type: string}
          streaming: {type: boolean}
          concurrency: {type: integer}
          request_rate: {type: number}
          input_tokens: {type: number}
          output_tokens: {type: number}
          dataset: {type: string}
          time: {type: string}
          timezone: {type: string, default: UTC}
          backfill: {type: boolean}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    cursor: {name: cursor, in: query, description: The `next` of the page before, schema: {type: string}}

  schemas:
    Ruling: {enum: [pass, improved, waived, regression, invalid, incomplete, suspect, no_baseline]}
    Validity: {enum: [valid, incomplete, invalid]}
    State: {enum: [open, acknowledged, resolved, accepted, superseded]}
    Kind: {enum: [acknowledge, accept, exclude, withdraw, relabel, pin, retire, retire_node, waive, assign, merge, split, revoke]}
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string}
    Status:
      type: object
      required: [status]
      properties:
        status: {type: string}
        failing_channels: {type: array, items: {type: string}, description: "On /readyz, the alert channels that are failing"}
    Channels:
      type: object
      required: [channels]
      properties:
        channels:
          type: array
          items:
            type: object
            required: [name, type, failing, refused]
            properties:
              name: {type: string}
              type: {enum: [webhook, slack, pagerduty, alertmanager, github]}
              failing: {type: boolean}
              since: {type: [string, "null"], format: date-time}
              reason: {type: [string, "null"]}
              refused: {type: integer, description: Messages that the receiver objected to and that are kept}
    Grant:
      type: object
      required: [name, read, decide, clusters]
      properties:
        name: {type: [string, "null"]}
        read: {type: boolean}
        decide: {type: boolean}
        backup: {type: boolean}
        clusters: {type: array, items: {type: string}}
        works: {type: array, items: {type: string}, description: The clusters whose jobs it may take}
    RequestCounts:
      type: object
      required: [ok, failed, cancelled, warmup]
      properties:
        ok: {type: [integer, "null"]}
        failed: {type: [integer, "null"]}
        cancelled: {type: [integer, "null"]}
        warmup: {type: [integer, "null"]}
    Finding:
      type: object
      required: [code, message]
      properties:
        code: {type: string}
        message: {type: string}
    Source:
      type: object
      required: [kind, place]
      properties:
        kind: {type: string}
        place: {type: string}
    Distribution:
      type: object
      required: [unit]
      properties:
        unit: {type: string}
        count: {type: integer}
        avg: {type: number}
        std: {type: number}
        min: {type: number}
        max: {type: number}
        p1: {type: number}
        p5: {type: number}
        p10: {type: number}
        p25: {type: number}
        p50: {type: number}
        p75: {type: number}
        p90: {type: number}
        p95: {type: number}
        p99: {type: number}
        approximate: {type: boolean}
    Provenance:
      type: object
      required: [records, finished, first_request, summary, figures]
      properties:
        records: {type: integer}
        finished: {type: boolean}
        first_request: {type: [string, "null"]}
        summary: {type: [string, "null"]}
        figures: {type: [string, "null"]}
    Run:
      type: object
      required: [id, cluster, labels, tool, tool_version, time, model, endpoint_type, streaming, load,
        concurrency, request_rate, input_tokens, output_tokens, length_spread, dataset, requests, errors,
        validity, findings, metrics, sources, backfill, provenance, series, verdict, reason, excluded]
      properties:
        id: {type: string}
        cluster: {type: string}
        labels: {type: object, additionalProperties: {type: string}}
        tool: {type: string}
        tool_version: {type: [string, "null"]}
        time: {type: string, format: date-time}
        model: {type: [string, "null"]}
        endpoint_type: {type: [string, "null"]}
        streaming: {type: [boolean, "null"]}
        load: {type: [string, "null"]}
        concurrency: {type: [integer, "null"]}
        request_rate: {type: [number, "null"]}
        input_tokens: {type: [number, "null"]}
        output_tokens: {type: [number, "null"]}
        length_spread: {type: [string, "null"]}
        dataset: {type: [string, "null"]}
        requests: {$ref: "#/components/schemas/RequestCounts"}
        errors: {type: object, additionalProperties: {type: integer}}
        validity: {$ref: "#/components/schemas/Validity"}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        metrics: {type: object, additionalProperties: {$ref: "#/components/schemas/Distribution"}}
        slices: {type: array, items: {$ref: "#/components/schemas/Slice"}}
        telemetry: {type: object, additionalProperties: {$ref: "#/components/schemas/Distribution"}}
        sources: {type: object, additionalProperties: {$ref: "#/components/schemas/Source"}}
        backfill: {type: boolean}
        provenance: {$ref: "#/components/schemas/Provenance"}
        series: {type: string}
        verdict: {oneOf: [{$ref: "#/components/schemas/Ruling"}, {type: "null"}]}
        reason: {type: [string, "null"]}
        excluded: {type: boolean}
    RunDetail:
      allOf: [{$ref: "#/components/schemas/Run"}]
      type: object
      required: [judgements]
      properties:
        links: {type: array, items: {$ref: "#/components/schemas/Link"}}
        profile: {$ref: "#/components/schemas/Profile"}
        judgements: {type: array, items: {$ref: "#/components/schemas/Verdict"}}
        corrections: {type: array, items: {$ref: "#/components/schemas/Decision"}, description: The relabellings that stand}
    RunPage:
      type: object
      required: [runs, next]
      properties:
        total: {type: integer}
        runs: {type: array, items: {$ref: "#/components/schemas/Run"}}
        next: {type: [string, "null"]}
    Profile:
      type: object
      required: [timeline, quantiles]
      properties:
        timeline: {type: array, items: {$ref: "#/components/schemas/Step"}}
        quantiles: {type: object, additionalProperties: {type: array, items: {type: number}}}
    Step:
      type: object
      required: [second, activity]
      properties:
        second: {type: number}
        activity: {$ref: "#/components/schemas/Activity"}
    Activity:
      type: object
      required: [seconds, requests, request_rate, token_rate, error_rate, in_flight, time_to_first_token,
        inter_token_latency, request_latency]
      properties:
        seconds: {type: number}
        requests: {type: integer}
        request_rate: {type: [number, "null"]}
        token_rate: {type: [number, "null"], description: An estimate while the run arrives.}
        error_rate: {type: [number, "null"]}
        in_flight: {type: [number, "null"], description: An estimate while the run arrives.}
        time_to_first_token: {oneOf: [{$ref: "#/components/schemas/Percentiles"}, {type: "null"}]}
        inter_token_latency: {oneOf: [{$ref: "#/components/schemas/Percentiles"}, {type: "null"}]}
        request_latency: {oneOf: [{$ref: "#/components/schemas/Percentiles"}, {type: "null"}]}
    Percentiles:
      type: object
      required: [p50, p90, p99]
      properties:
        p50: {type: number}
        p90: {type: number}
        p99: {type: number}
    Window:
      type: object
      required: [run, cluster, model, concurrency, event_time, published_at, requests, planned_requests,
        last_10s, last_60s, so_far, last, stalled]
      properties:
        run: {type: string}
        cluster: {type: string}
        model: {type: [string, "null"]}
        concurrency: {type: [integer, "null"]}
        event_time: {type: [string, "null"], format: date-time}
        published_at: {type: string, format: date-time}
        requests: {$ref: "#/components/schemas/RequestCounts"}
        planned_requests: {type: [integer, "null"]}
        last_10s: {oneOf: [{$ref: "#/components/schemas/Activity"}, {type: "null"}]}
        last_60s: {oneOf: [{$ref: "#/components/schemas/Activity"}, {type: "null"}]}
        so_far: {oneOf: [{$ref: "#/components/schemas/Activity"}, {type: "null"}]}
        known_until: {type: [string, "null"], format: date-time, description: Where the spans end for `in_flight` and `token_rate`; null while those are unknown}
        last: {type: boolean}
        stalled:
          type: boolean
          description: No request has come for longer than the run's pace explains; the recent spans have no rates.
    Live:
      type: object
      required: [windows]
      properties:
        windows: {type: array, items: {$ref: "#/components/schemas/Window"}}
    Rejection:
      type: object
      required: [time, file, line, reason]
      properties:
        time: {type: string, format: date-time}
        file: {type: string}
        line: {type: [integer, "null"]}
        reason: {type: string}
        run: {type: string}
        cluster: {type: string}
    Rejected:
      type: object
      required: [file, line, reason]
      properties:
        file: {type: string}
        line: {type: [integer, "null"]}
        reason: {type: string}
        run: {type: string}
    Upload:
      type: object
      required: [runs, skipped, rejected]
      properties:
        runs: {type: array, items: {$ref: "#/components/schemas/SentRun"}}
        histories:
          type: array
          items:
            type: object
            required: [file, runs, series, labels, notes]
            properties:
              file: {type: string}
              runs: {type: integer}
              series: {type: integer}
              labels: {type: array, items: {type: string}, description: The columns that were not taken for figures}
              notes: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}, description: "Of series that a stray label may have started, and of standing corrections"}
        skipped: {type: array, items: {type: object, properties: {file: {type: string}, reason: {type: string}}}}
        rejected: {type: array, items: {$ref: "#/components/schemas/Rejected"}}
        error: {type: string}
    SentRun:
      type: object
      required: [id, files, tool, labels, records, bytes, findings]
      properties:
        id: {type: string}
        files: {type: array, items: {type: string}}
        tool: {type: string}
        model: {type: [string, "null"]}
        endpoint_type: {type: [string, "null"]}
        streaming: {type: [boolean, "null"]}
        load: {type: [string, "null"]}
        concurrency: {type: [integer, "null"]}
        request_rate: {type: [number, "null"]}
        input_tokens: {type: [number, "null"]}
        output_tokens: {type: [number, "null"]}
        length_spread: {type: [string, "null"]}
        dataset: {type: [string, "null"]}
        labels: {type: object, additionalProperties: {type: string}}
        records: {type: integer}
        bytes: {type: integer}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
    LiveStart:
      type: object
      required: [run, key]
      properties:
        run: {type: string}
        key: {type: string, description: For the run's other calls. It is no secret}
    LiveRecords:
      type: object
      required: [run, records, next_line, unfinished_bytes, rejected]
      properties:
        run: {type: string}
        records: {type: integer, description: The requests in this call}
        next_line: {type: integer}
        unfinished_bytes: {type: integer, description: What followed the last line end}
        rejected: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Rejected"}}
        error: {type: string}
    LiveFinish:
      type: object
      required: [run]
      properties:
        run: {type: string}
    RejectionPage:
      type: object
      required: [rejections, next]
      properties:
        total: {type: integer}
        rejections: {type: array, items: {$ref: "#/components/schemas/Rejection"}}
        next: {type: [string, "null"]}
    Comparison:
      type: object
      required: [metric, unit, value, baseline, change_percent, noise_percent, limit, direction, ruling]
      properties:
        metric: {type: string}
        unit: {type: string}
        value: {type: number}
        baseline: {type: [number, "null"]}
        change_percent: {type: [number, "null"]}
        noise_percent: {type: [number, "null"]}
        limit: {type: [number, "null"]}
        direction: {enum: [better, worse, same]}
        ruling: {$ref: "#/components/schemas/Ruling"}
    Verdict:
      type: object
      required: [run, series, verdict, reason, comparisons, baseline_runs, excluded, waiver]
      properties:
        run: {type: string}
        series: {type: string}
        verdict: {$ref: "#/components/schemas/Ruling"}
        reason: {type: string}
        comparisons: {type: array, items: {$ref: "#/components/schemas/Comparison"}}
        baseline_runs: {type: array, items: {type: string}}
        excluded: {type: boolean}
        waiver: {type: [string, "null"]}
    GateRequest:
      type: object
      required: [runs]
      properties:
        runs:
          description: As `check --json` prints them, with `cluster` set to the one whose history is meant
          type: array
          minItems: 1
          maxItems: 1000
          items: {type: object}
        branch: {type: [string, "null"], description: "Default: main, else master, else runs without a branch"}
        base: {type: [string, "null"], description: Judge against the branch as of this commit}
    GateReport:
      type: object
      required: [verdict, points, notes, missing, mislabelled]
      properties:
        mislabelled: {type: array, items: {type: string}, description: The labels that kept workloads from their baselines; a script should fail if there are any}
        links: {type: array, items: {$ref: "#/components/schemas/Link"}}
        verdict: {$ref: "#/components/schemas/Ruling"}
        points: {type: array, items: {$ref: "#/components/schemas/GatePoint"}}
        notes: {type: array, items: {type: string}}
        missing: {type: array, items: {$ref: "#/components/schemas/MissingPoint"}}
    Review:
      type: object
      required: [since, until, runs, series, opened, closed, still_open, gains, waivers, silent, noisy, unsound]
      properties:
        links: {type: array, items: {$ref: "#/components/schemas/Link"}}
        since: {type: string, format: date-time}
        until: {type: string, format: date-time}
        runs: {type: integer}
        series: {type: integer, description: Those that had a run}
        opened: {$ref: "#/components/schemas/ProblemSection"}
        closed: {$ref: "#/components/schemas/ProblemSection"}
        still_open: {$ref: "#/components/schemas/ProblemSection"}
        gains: {$ref: "#/components/schemas/TestSection"}
        waivers: {$ref: "#/components/schemas/WaiverSection"}
        silent: {$ref: "#/components/schemas/TestSection"}
        noisy: {$ref: "#/components/schemas/TestSection"}
        unsound: {$ref: "#/components/schemas/TestSection"}
        costs:
          description: The cheapest point that meets the SLOs, of each priced curve that ran
          type: object
          properties:
            total: {type: integer}
            items:
              type: array
              items:
                type: object
                properties:
                  series: {$ref: "#/components/schemas/SeriesKey"}
                  cost: {$ref: "#/components/schemas/CostChange"}
    ProblemSection:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/ProblemLine"}}
    TestSection:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/TestLine"}}
    WaiverSection:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items: {type: array, items: {$ref: "#/components/schemas/WaiverLine"}}
    ProblemLine:
      type: object
      required: [problem, scope, opened, closed]
      properties:
        problem: {$ref: "#/components/schemas/Problem"}
        scope: {type: string}
        opened: {type: string, format: date-time}
        closed: {type: [string, "null"], format: date-time}
        ownership: {$ref: "#/components/schemas/Ownership"}
        cost: {oneOf: [{$ref: "#/components/schemas/ProblemCost"}, {type: "null"}]}
    TestLine:
      description: Series of one model and cluster of which the same is true, with the most telling run
      type: object
      required: [scope, series, run, time, commit, what]
      properties:
        scope: {type: string}
        series: {type: array, items: {type: string}}
        run: {type: [string, "null"]}
        time: {type: [string, "null"], format: date-time}
        commit: {type: [string, "null"]}
        what: {type: string}
    WaiverLine:
      type: object
      required: [decisions, ticket, bound_percent, expires, author, reason]
      properties:
        decisions: {type: array, items: {type: string}}
        ticket: {type: string}
        bound_percent: {type: number}
        expires: {type: string, format: date-time}
        author: {type: string}
        reason: {type: string}
    CompareReport:
      allOf: [{$ref: "#/components/schemas/GateReport"}]
      type: object
      required: [baseline, candidate, ignored]
      properties:
        baseline: {$ref: "#/components/schemas/CompareSide"}
        candidate: {$ref: "#/components/schemas/CompareSide"}
        ignored: {type: array, items: {type: string}, description: The fields in which matched runs may differ}
        overall: {$ref: "#/components/schemas/Overall"}
    CompareSide:
      type: object
      required: [selection, runs, series, from, to]
      properties:
        selection: {type: string}
        runs: {type: integer}
        series: {type: integer}
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
    Overall:
      description: Geometric means over the points. Absent if no speed was compared
      type: object
      required: [speed, figures]
      properties:
        speed: {$ref: "#/components/schemas/MeanChange"}
        figures: {type: array, items: {$ref: "#/components/schemas/FigureChange"}}
    FigureChange:
      type: object
      required: [metric, change]
      properties:
        metric: {type: string}
        change: {$ref: "#/components/schemas/MeanChange"}
    MeanChange:
      description: With its 95% confidence interval; the direction is `same` while that holds zero
      type: object
      required: [change_percent, low_percent, high_percent, direction, points]
      properties:
        change_percent: {type: number}
        low_percent: {type: number}
        high_percent: {type: number}
        direction: {enum: [better, worse, same]}
        points: {type: integer}
    MissingPoint:
      type: object
      required: [series, name, attempt]
      properties:
        series: {oneOf: [{$ref: "#/components/schemas/SeriesKey"}, {type: "null"}]}
        name: {type: string}
        attempt: {type: [string, "null"], description: What shows that it was tried; only the command knows}
    GatePoint:
      type: object
      required: [series, verdict, reason, comparisons, runs, baseline_runs, changes, not_compared,
        more_runs, waiver]
      properties:
        clues: {type: array, items: {$ref: "#/components/schemas/Clue"}}
        slices: {type: array, items: {$ref: "#/components/schemas/SliceLoss"}}
        series: {$ref: "#/components/schemas/SeriesKey"}
        verdict: {$ref: "#/components/schemas/Ruling"}
        reason: {type: string}
        comparisons: {type: array, items: {$ref: "#/components/schemas/Comparison"}}
        runs: {type: array, items: {type: string}}
        baseline_runs: {type: array, items: {type: string}}
        changes: {type: array, items: {$ref: "#/components/schemas/Difference"}}
        baseline_commit: {type: [string, "null"]}
        not_compared: {type: array, items: {type: string}}
        more_runs: {type: [integer, "null"], description: How many more runs would settle a suspect}
        waiver: {type: [string, "null"]}
        cost_per_million_tokens: {$ref: "#/components/schemas/CostChange"}
    SeriesKey:
      type: object
      required: [id, workload_id, name, cluster, branch, tool, identity]
      properties:
        id: {type: string}
        workload_id: {type: string}
        name: {type: string}
        cluster: {type: string}
        branch: {type: [string, "null"]}
        tool: {type: string}
        identity: {type: object, additionalProperties: {type: string}}
    Level:
      type: object
      required: [metric, unit, baseline, noise_percent, detectable_percent]
      properties:
        metric: {type: string}
        unit: {type: string}
        baseline: {type: number}
        noise_percent: {type: number}
        detectable_percent: {type: number}
    SeriesStatus:
      type: object
      required: [runs, last_run, last_time, last_verdict, levels, notes, silent_after, pinned, retired]
      properties:
        runs: {type: integer}
        last_run: {type: [string, "null"]}
        last_time: {type: [string, "null"], format: date-time}
        last_verdict: {oneOf: [{$ref: "#/components/schemas/Ruling"}, {type: "null"}]}
        levels: {type: array, items: {$ref: "#/components/schemas/Level"}}
        notes: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        silent_after: {type: [string, "null"], format: date-time}
        pinned: {type: boolean}
        retired: {type: boolean}
    Series:
      allOf: [{$ref: "#/components/schemas/SeriesKey"}]
      type: object
      required: [status, missing, incident]
      properties:
        status: {oneOf: [{$ref: "#/components/schemas/SeriesStatus"}, {type: "null"}]}
        missing: {type: boolean}
        incident: {type: [string, "null"]}
    SeriesDetail:
      allOf: [{$ref: "#/components/schemas/Series"}]
      type: object
      required: [siblings, incidents, decisions]
      properties:
        siblings: {type: array, items: {$ref: "#/components/schemas/Sibling"}}
        incidents: {type: array, items: {$ref: "#/components/schemas/Incident"}}
        decisions: {type: array, items: {$ref: "#/components/schemas/Decision"}}
    SeriesPage:
      type: object
      required: [series, next]
      properties:
        series: {type: array, items: {$ref: "#/components/schemas/Series"}}
        next: {type: [string, "null"]}
    Sibling:
      type: object
      required: [series, differences]
      properties:
        series: {$ref: "#/components/schemas/SeriesKey"}
        differences: {type: array, items: {$ref: "#/components/schemas/Difference"}}
    Difference:
      type: object
      required: [field, before, after]
      properties:
        field: {type: string}
        before: {type: [string, "null"]}
        after: {type: [string, "null"]}
    HistoryPoint:
      type: object
      required: [run, time, validity, verdict, excluded, tool_version, labels, values, comparisons]
      properties:
        run: {type: string}
        time: {type: string, format: date-time}
        validity: {$ref: "#/components/schemas/Validity"}
        verdict: {oneOf: [{$ref: "#/components/schemas/Ruling"}, {type: "null"}]}
        excluded: {type: boolean}
        tool_version: {type: [string, "null"]}
        labels: {type: object, additionalProperties: {type: string}}
        values: {type: object, additionalProperties: {type: number}}
        comparisons: {type: array, items: {$ref: "#/components/schemas/Comparison"}}
    HistoryPage:
      type: object
      required: [history, next]
      properties:
        history: {type: array, items: {$ref: "#/components/schemas/HistoryPoint"}}
        next: {type: [string, "null"]}
    Trail:
      type: object
      required: [window, trail]
      properties:
        window: {$ref: "#/components/schemas/Window"}
        trail: {type: array, items: {$ref: "#/components/schemas/TrailStep"}}
    TrailStep:
      type: object
      required: [time, activity]
      properties:
        time: {type: string, format: date-time}
        known_until: {type: [string, "null"], format: date-time}
        activity: {$ref: "#/components/schemas/Activity"}
    Health: {enum: [regressed, unsound, suspect, silent, waived, learning, steady, retired]}
    Fleet:
      type: object
      required: [clusters, columns, models, rows, total, next]
      properties:
        columns: {type: array, items: {$ref: "#/components/schemas/FleetCluster"}}
        clusters: {type: array, items: {$ref: "#/components/schemas/FleetCluster"}}
        models: {type: array, items: {type: string}}
        rows: {type: array, items: {$ref: "#/components/schemas/FleetRow"}}
        total: {type: integer}
        next: {type: [string, "null"]}
    FleetCluster:
      type: object
      required: [name, series, regressed, silent]
      properties:
        name: {type: string}
        series: {type: integer}
        regressed: {type: integer}
        silent: {type: integer}
    FleetRow:
      type: object
      required: [name, branch, tool, cells]
      properties:
        name: {type: string}
        branch: {type: [string, "null"]}
        tool: {type: string}
        cells: {type: array, items: {$ref: "#/components/schemas/FleetCell"}}
    FleetCell:
      type: object
      required: [series, cluster, health, silent, last_time, incident, change]
      properties:
        series: {type: string}
        cluster: {type: string}
        health: {$ref: "#/components/schemas/Health"}
        silent: {type: boolean}
        last_time: {type: [string, "null"], format: date-time}
        incident: {type: [string, "null"]}
        change: {oneOf: [{$ref: "#/components/schemas/Comparison"}, {type: "null"}]}
    Divisor: {enum: [gpu, decode_gpu]}
    Sweep:
      type: object
      required: [slos, divisor, per_user_from, curves, unplotted, labels, builds, shown_builds]
      properties:
        slos: {type: array, items: {type: string}}
        goodput_limits: {type: array, items: {type: string}, description: The SLOs as limits on one request}
        divisor: {$ref: "#/components/schemas/Divisor"}
        per_user_from: {enum: [output_token_throughput_per_user, inter_token_latency]}
        curves: {type: array, items: {$ref: "#/components/schemas/Curve"}}
        unplotted: {type: array, items: {$ref: "#/components/schemas/Unplotted"}}
        labels: {type: array, items: {type: string}}
        builds: {type: array, items: {type: string}}
        shown_builds: {type: array, items: {type: string}}
    Curve:
      type: object
      required: [name, fields, axis, points, capacity]
      properties:
        name: {type: string}
        fields: {type: object, additionalProperties: {type: string}}
        axis: {enum: [concurrency, request_rate]}
        points: {type: array, items: {$ref: "#/components/schemas/CurvePoint"}}
        capacity: {oneOf: [{$ref: "#/components/schemas/Capacity"}, {type: "null"}]}
    CurvePoint:
      type: object
      required: [load, runs, time, tokens_per_user, tokens_per_second, tokens_per_gpu, tokens_per_decode_gpu,
        frontier, leading, checks, meets]
      properties:
        load: {type: number}
        runs: {type: array, items: {type: string}}
        time: {type: string, format: date-time}
        tokens_per_user: {type: [number, "null"]}
        tokens_per_second: {type: [number, "null"]}
        tokens_per_gpu: {type: [number, "null"]}
        tokens_per_decode_gpu: {type: [number, "null"]}
        frontier: {type: boolean, description: On the frontier of its curve}
        leading: {type: boolean, description: On the frontier of all curves of its workload}
        checks: {type: array, items: {$ref: "#/components/schemas/SloCheck"}}
        meets: {type: [boolean, "null"]}
        cost_per_million_tokens: {type: [number, "null"], description: "Of output, on all its GPUs"}
        offered_load: {type: [number, "null"], description: "The rate that was asked for, if less was served"}
        figures: {type: object, additionalProperties: {type: number}, description: "Throughputs, latencies and the error rate by name, where known"}
        goodput:
          description: Requests a second that meet the sweep's goodput_limits, as far as the runs' quantiles tell
          type: [object, "null"]
          properties: {low: {type: number}, high: {type: number}}
        tool_goodput:
          description: What the tool reported, for its own limits
          type: [object, "null"]
          properties: {requests_per_second: {type: number}, limits: {type: [string, "null"]}}
    SloCheck:
      type: object
      required: [slo, unit, value, met]
      properties:
        slo: {type: string}
        unit: {type: string}
        value: {type: [number, "null"]}
        met: {type: [boolean, "null"]}
    Capacity:
      type: object
      required: [outcome, load, summary]
      properties:
        outcome: {enum: [found, none, unknown]}
        load: {type: [number, "null"]}
        summary: {type: string}
        cost_per_million_tokens: {type: [number, "null"], description: "Of output, on all its GPUs"}
        since:
          description: The first of the builds that have all given this answer, and the answer before
          type: [object, "null"]
          properties:
            time: {type: string, format: date-time}
            build: {type: [string, "null"]}
            outcome_before: {enum: [found, none, unknown, null]}
            load_before: {type: [number, "null"]}
    Unplotted:
      type: object
      required: [run, series, cluster, validity, reason]
      properties:
        run: {type: string}
        series: {type: string}
        cluster: {type: string}
        validity: {$ref: "#/components/schemas/Validity"}
        reason: {type: string}
    RunRef:
      type: object
      required: [run, time, commit]
      properties:
        run: {type: string}
        time: {type: string, format: date-time}
        commit: {type: [string, "null"]}
    Incident:
      type: object
      required: [id, series, series_name, cluster, model, fields, state, summary, shape, severity_percent,
        comparisons, last_good, first_bad, confirmed_by, closed_by, changes, waiver]
      properties:
        id: {type: string}
        series: {type: string}
        series_name: {type: string}
        cluster: {type: string}
        model: {type: [string, "null"]}
        fields: {type: object, additionalProperties: {type: string}}
        state: {$ref: "#/components/schemas/State"}
        summary: {type: string}
        shape: {enum: [prefill, decode, tail, errors, overall]}
        severity_percent: {type: number}
        comparisons: {type: array, items: {$ref: "#/components/schemas/Comparison"}}
        last_good: {oneOf: [{$ref: "#/components/schemas/RunRef"}, {type: "null"}]}
        first_bad: {$ref: "#/components/schemas/RunRef"}
        confirmed_by: {$ref: "#/components/schemas/RunRef"}
        closed_by: {oneOf: [{$ref: "#/components/schemas/RunRef"}, {type: "null"}]}
        changes: {type: array, items: {$ref: "#/components/schemas/Difference"}}
        waiver: {type: [string, "null"]}
    IncidentStep:
      type: object
      required: [type, time, state, summary, quiet]
      properties:
        type: {enum: [opened, worsened, resolved, updated]}
        time: {type: string, format: date-time}
        state: {$ref: "#/components/schemas/State"}
        summary: {type: string}
        quiet: {type: boolean}
    IncidentDetail:
      allOf: [{$ref: "#/components/schemas/Incident"}]
      type: object
      required: [events, moved_with, decisions, problems]
      properties:
        clues: {type: array, items: {$ref: "#/components/schemas/Clue"}}
        slices: {type: array, items: {$ref: "#/components/schemas/SliceLoss"}}
        links: {type: array, items: {$ref: "#/components/schemas/Link"}}
        problems: {type: array, items: {type: string}}
        losses: {type: array, items: {$ref: "#/components/schemas/Loss"}, description: The oldest first}
        events: {type: array, items: {$ref: "#/components/schemas/IncidentStep"}}
        moved_with: {type: array, items: {$ref: "#/components/schemas/Incident"}}
        decisions: {type: array, items: {$ref: "#/components/schemas/Decision"}}
    IncidentRow:
      allOf: [{$ref: "#/components/schemas/Incident"}]
      type: object
      required: [clues, slices]
      properties:
        clues: {type: array, items: {$ref: "#/components/schemas/Clue"}}
        slices: {type: array, items: {$ref: "#/components/schemas/SliceLoss"}}
    IncidentPage:
      type: object
      required: [incidents, next]
      properties:
        incidents: {type: array, items: {$ref: "#/components/schemas/IncidentRow"}}
        next: {type: [string, "null"]}
    Slice:
      type: object
      description: One latency of the requests with about the same input length or turn, counted from 1
      required: [by, over, up_to, metric, count, geometric_mean, log_deviation]
      properties:
        by: {enum: [input_tokens, turn]}
        over: {type: integer}
        up_to: {type: [integer, "null"]}
        metric: {type: string}
        count: {type: integer}
        geometric_mean: {type: number, description: In milliseconds}
        log_deviation: {type: number, description: The standard deviation of the natural logarithms}
    SliceLoss:
      type: object
      description: Requests that got slower than the others did
      required: [by, over, up_to, metric, before, after, change_percent, others_percent, text]
      properties:
        by: {enum: [input_tokens, turn]}
        over: {type: integer}
        up_to: {type: [integer, "null"]}
        metric: {type: string}
        before: {type: number}
        after: {type: number}
        change_percent: {type: number}
        others_percent: {type: number}
        text: {type: string}
    Clue:
      type: object
      description: A figure of telemetry that moved at the onset. The strongest comes first
      required: [figure, unit, before, after, noise, strength, text]
      properties:
        figure: {type: string}
        unit: {type: string}
        before: {type: number}
        after: {type: number}
        noise: {type: [number, "null"], description: In its unit; null if there were too few runs to learn it}
        strength: {type: number, description: The move in multiples of the noise}
        text: {type: string}
    Link:
      type: object
      required: [kind, text, url]
      properties:
        kind: {enum: [commit, range, job, ticket]}
        text: {type: string, description: "The commit, range, build or ticket"}
        url: {type: string, description: Always http or https}
    BisectPlan:
      type: object
      description: The range to search, and the series whose loss stands out most from its noise
      required: [good, bad, series, loss]
      properties:
        good: {type: string}
        bad: {type: string}
        series: {$ref: "#/components/schemas/SeriesKey"}
        loss: {$ref: "#/components/schemas/Comparison"}
    BisectRequest:
      type: object
      required: [outcome, good, bad, runs, reason]
      properties:
        author: {type: string, description: Needed on a server without tokens}
        outcome: {enum: [culprit, range, no_loss]}
        good: {type: string, description: "A commit's id, as is `bad`. They bound what is left of the range"}
        bad: {type: string}
        commit_author: {type: [string, "null"]}
        subject: {type: [string, "null"], description: The first line of the culprit's message}
        runs: {type: integer}
        reason: {type: string}
    BisectResult:
      allOf: [{$ref: "#/components/schemas/BisectRequest"}]
      type: object
      required: [id, time, problem, culprit]
      properties:
        id: {type: string}
        time: {type: string, format: date-time}
        problem: {type: string}
        culprit: {type: [string, "null"]}
        loss: {oneOf: [{$ref: "#/components/schemas/Comparison"}, {type: "null"}]}
        news: {type: boolean, description: "False if it is only about the past"}
    JobKind: {enum: [rerun, bisect]}
    JobState: {enum: [wanted, running, done, failed, cancelled]}
    Job:
      type: object
      required: [id, kind, state, cluster, commit, points, runs]
      properties:
        id: {type: string}
        version: {type: integer}
        kind: {$ref: "#/components/schemas/JobKind"}
        state: {$ref: "#/components/schemas/JobState"}
        opened: {type: string, format: date-time}
        updated: {type: string, format: date-time}
        cluster: {type: string}
        problem: {type: [string, "null"]}
        author: {type: [string, "null"], description: "Who asked for it; null if the server did"}
        by_hand: {type: boolean}
        commit: {type: string, description: "The one to run again, or the bad end of a search"}
        good: {type: [string, "null"]}
        points: {type: array, items: {$ref: "#/components/schemas/SeriesKey"}}
        avoid_nodes: {type: array, items: {type: string}}
        representative: {type: boolean, description: Good runs of its points clear the rest of their sweep}
        interruptions: {type: integer}
        runs_before: {type: integer, description: "Only runs from this offset of their topic on settle a rerun"}
        loss: {oneOf: [{$ref: "#/components/schemas/Comparison"}, {type: "null"}]}
        reason: {type: [string, "null"], description: "How it ended; until then, why its last try failed"}
        waits_for: {type: [string, "null"], description: "Why no worker takes it"}
        lease: {type: [object, "null"], properties: {worker: {type: string}, name: {type: string}, measuring: {type: boolean}}}
        next: {type: integer, description: "The position of the next point or commit"}
        runs: {type: integer, description: "How many have been handed out"}
        failures: {type: integer}
        refutes: {type: boolean, description: "A rerun has shown its commit to be good"}
        measurements: {type: array, items: {$ref: "#/components/schemas/SearchPoint"}}
    JobPage:
      type: object
      required: [jobs, next]
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
        next: {type: [string, "null"]}
    JobRequest:
      type: object
      required: [kind]
      properties:
        kind: {$ref: "#/components/schemas/JobKind"}
        problem: {type: string}
        series: {type: string, description: "For a rerun, in place of a problem"}
        author: {type: string, description: "Needed on a server without tokens"}
    CancelRequest:
      type: object
      properties:
        author: {type: string, description: "Needed on a server without tokens"}
    SearchRun:
      type: object
      required: [number, position, last, commit, subject, commit_author]
      properties:
        number: {type: integer, description: "From 1"}
        position: {type: integer, description: "Along first parents, from the good end at 0 to the bad end at last"}
        last: {type: integer}
        commit: {type: string}
        subject: {type: string}
        commit_author: {type: string}
        node: {type: [string, "null"]}
        skipped: {type: boolean}
    SearchPoint:
      allOf: [{$ref: "#/components/schemas/SearchRun"}]
      type: object
      required: [value]
      properties:
        value: {type: [number, "null"], description: "The figure of the job's loss"}
    Measurement:
      allOf: [{$ref: "#/components/schemas/SearchRun"}]
      type: object
      required: [runs]
      properties:
        runs: {type: array, items: {$ref: "#/components/schemas/Run"}}
    MeasurementByHand:
      type: object
      required: [search, measurement]
      properties:
        search: {type: string, description: "The same for all runs of one search"}
        author: {type: string}
        measurement: {$ref: "#/components/schemas/Measurement"}
    WorkerIdentity:
      type: object
      required: [id, name, cluster, match]
      properties:
        id: {type: string, description: "New for each process"}
        name: {type: string}
        cluster: {type: string}
        node: {type: [string, "null"]}
        match: {type: object, additionalProperties: {type: string}}
    Worker:
      allOf: [{$ref: "#/components/schemas/WorkerIdentity"}]
      type: object
      required: [seen]
      properties:
        seen: {type: string, format: date-time}
        left: {type: boolean}
        job: {type: [string, "null"], description: "The one that it is making a run of"}
    Budget:
      type: object
      required: [cluster, runs, used]
      properties:
        cluster: {type: string}
        runs: {type: integer}
        used: {type: integer, description: "In the last 24 hours"}
    Workers:
      type: object
      required: [workers, budgets]
      properties:
        workers: {type: array, items: {$ref: "#/components/schemas/Worker"}}
        budgets: {type: array, items: {$ref: "#/components/schemas/Budget"}}
    WorkerCall:
      type: object
      required: [worker]
      properties:
        worker: {$ref: "#/components/schemas/WorkerIdentity"}
        job: {type: [string, "null"], description: "With run, the task of a heartbeat or a result"}
        run: {type: integer}
        failure: {type: [string, "null"], description: "Why the run could not be made"}
        measurement: {oneOf: [{$ref: "#/components/schemas/Measurement"}, {type: "null"}]}
    Task:
      type: object
      required: [job, run, kind, commit, good, position, series, labels]
      properties:
        job: {type: string}
        run: {type: integer}
        kind: {$ref: "#/components/schemas/JobKind"}
        commit: {type: string}
        good: {type: [string, "null"]}
        position: {type: integer}
        series: {$ref: "#/components/schemas/SeriesKey"}
        avoid_nodes: {type: array, items: {type: string}}
        labels: {type: object, additionalProperties: {type: string}}
    RunMark:
      allOf: [{$ref: "#/components/schemas/RunRef"}]
      type: object
      required: [commit_time, node]
      properties:
        commit_time: {type: [string, "null"], format: date-time}
        node: {type: [string, "null"]}
    Loss:
      type: object
      description: One change's effect on one series. An incident's first loss opens it, and each further one worsens it
      required: [id, incident, sweep, series, last_good, first_bad, confirmed, good_again, ended, state, one_off,
        retired, worst, shape, changes, waiver, news]
      properties:
        id: {type: string}
        incident: {type: string}
        sweep: {type: string}
        series: {$ref: "#/components/schemas/SeriesKey"}
        last_good: {oneOf: [{$ref: "#/components/schemas/RunMark"}, {type: "null"}]}
        first_bad: {$ref: "#/components/schemas/RunMark"}
        confirmed: {type: string, format: date-time}
        good_again: {oneOf: [{$ref: "#/components/schemas/RunMark"}, {type: "null"}]}
        ended: {type: [string, "null"], format: date-time}
        state: {$ref: "#/components/schemas/State"}
        one_off: {type: boolean}
        retired: {type: boolean}
        worst: {$ref: "#/components/schemas/Comparison"}
        shape: {enum: [prefill, decode, tail, errors, overall]}
        changes: {type: array, items: {$ref: "#/components/schemas/Difference"}}
        waiver: {type: [string, "null"]}
        news: {type: boolean, description: False if it is only about the past}
        cause:
          description: What is wrong, where that is more than a new level or a broken limit
          type: [object, "null"]
          required: [kind, node, summary]
          properties:
            kind: {enum: [noise, slow_mode, node]}
            node: {type: [string, "null"]}
            summary: {type: string}
        held: {type: boolean, description: "Nobody is told before a rerun has been made"}
        one_job: {type: boolean, description: "A single job has shown it so far, so a rerun is wanted"}
        capacity: {type: [string, "null"], description: How the highest load that meets the SLOs fell with it}
        span: {oneOf: [{$ref: "#/components/schemas/LossSpan"}, {type: "null"}]}
        figures: {type: array, items: {$ref: "#/components/schemas/Comparison"}, description: "While it is active, all that it makes worse"}
        nodes: {type: array, items: {type: string}, description: The first 16 on which it has shown}
        unwaived: {type: [string, "null"], description: Why a waiver that is meant for it does not cover it}
    LossSpan:
      type: object
      description: Where a loss lies among its series' runs, by which decisions find it
      required: [after, from, to, nature, node]
      properties:
        after: {type: string, format: date-time, description: The run before its first bad one}
        from: {type: string, format: date-time, description: Its first bad run}
        to: {type: string, format: date-time, description: The run with which it was confirmed}
        nature: {enum: [speed, errors, other]}
        node: {type: [string, "null"], description: The one that it is blamed on}
    Node:
      type: object
      description: Percentages are of throughput against the pool's average node, and null while unknown
      required: [cluster, node, state, offset_percent, usual_percent, slow_since, jobs, last_time, problem, history]
      properties:
        cluster: {type: string}
        node: {type: string}
        state: {enum: [slow, well, unknown, gone, retired]}
        offset_percent: {type: [number, "null"]}
        usual_percent: {type: [number, "null"], description: Its offset while nothing is wrong with it}
        slow_since: {type: [string, "null"], format: date-time}
        jobs: {type: integer}
        last_time: {type: string, format: date-time}
        problem: {type: [string, "null"], description: The active problem that is blamed on it}
        history:
          description: Its latest 120 jobs, oldest first
          type: array
          items:
            type: object
            required: [time, run, model, percent, offset_percent]
            properties:
              time: {type: string, format: date-time}
              run: {type: string, description: The job's first run}
              model: {type: [string, "null"]}
              percent: {type: [number, "null"], description: What this job showed}
              offset_percent: {type: [number, "null"]}
    NodePage:
      type: object
      required: [nodes, next]
      properties:
        nodes: {type: array, items: {$ref: "#/components/schemas/Node"}}
        next: {type: [string, "null"]}
    Problem:
      allOf: [{$ref: "#/components/schemas/Ownership"}]
      type: object
      required: [id, state, one_off, waived, merged_into, losses, incidents, sweeps, clusters, models, last_good,
        first_bad, severity_percent, summary, nodes]
      properties:
        id: {type: string}
        state: {enum: [open, acknowledged, resolved, accepted, superseded, merged]}
        one_off: {type: boolean}
        waived: {type: boolean}
        merged_into: {type: [string, "null"]}
        losses: {type: array, items: {type: string}}
        incidents: {type: array, items: {type: string}}
        sweeps: {type: integer}
        clusters: {type: array, items: {type: string}}
        models: {type: array, items: {type: string}}
        last_good: {oneOf: [{$ref: "#/components/schemas/RunMark"}, {type: "null"}]}
        first_bad: {$ref: "#/components/schemas/RunMark"}
        severity_percent: {type: number}
        summary: {type: string}
        nodes: {type: array, items: {type: string}, description: The slow nodes that it is blamed on}
        culprit: {type: [string, "null"], description: "The full id of the commit that the latest search found"}
        bisection: {oneOf: [{$ref: "#/components/schemas/BisectResult"}, {type: "null"}]}
        scope: {type: [string, "null"], description: "What moved, in words"}
        cause: {enum: [noise, slow_mode, node, null], description: In a list; that of its worst loss}
        metric: {type: [string, "null"], description: In a list; the figure that severity_percent is of}
        links: {type: array, items: {$ref: "#/components/schemas/Link"}, description: "In a list, only that of its ticket"}
    Ownership:
      type: object
      properties:
        teams: {type: array, items: {type: string}}
        assignee: {type: [string, "null"]}
        ticket: {type: [string, "null"]}
    Owners:
      type: object
      required: [teams, assignees]
      properties:
        teams: {type: array, items: {type: string}}
        assignees: {type: array, items: {type: string}}
    CostChange:
      description: Of a million output tokens
      type: object
      properties:
        before: {type: [number, "null"]}
        after: {type: [number, "null"]}
        change_percent: {type: [number, "null"]}
    ProblemCost:
      description: In the one of its series that was cheapest
      type: object
      properties:
        series: {type: string}
        per_million_tokens: {$ref: "#/components/schemas/CostChange"}
        summary: {type: string}
    WaiverFile:
      type: object
      required: [name, waivers]
      properties:
        name: {type: string}
        waivers:
          type: array
          maxItems: 2000
          items:
            type: object
            required: [scope, bound_percent, ticket, expires, reason]
            properties:
              scope: {type: [string, object], additionalProperties: {type: string}}
              metrics: {type: array, items: {type: string}}
              bound_percent: {type: [number, string]}
              ticket: {type: string}
              expires: {type: string, description: A date or a time within a year}
              reason: {type: string}
    FileWaiver:
      type: object
      required: [id, reason, waiver]
      properties:
        id: {type: string}
        reason: {type: string}
        waiver: {$ref: "#/components/schemas/Action"}
    WaiverPlan:
      type: object
      required: [file, added, revoked, unchanged, warnings]
      properties:
        file: {type: string}
        added: {type: array, items: {$ref: "#/components/schemas/FileWaiver"}}
        revoked: {type: array, items: {$ref: "#/components/schemas/FileWaiver"}}
        unchanged: {type: integer}
        warnings: {type: array, items: {type: string}}
    WaiverStatus: {enum: [expired, unneeded, expiring, unmatched, needed, untested]}
    WaiverPage:
      type: object
      required: [waivers, next]
      properties:
        waivers:
          type: array
          items:
            type: object
            required: [id, author, reason, waiver, status, series]
            properties:
              id: {type: string}
              author: {type: string}
              reason: {type: string}
              waiver: {$ref: "#/components/schemas/Action"}
              status: {$ref: "#/components/schemas/WaiverStatus"}
              series: {type: integer}
        next: {type: [string, "null"]}
    ProblemPage:
      type: object
      required: [problems, next]
      properties:
        problems: {type: array, items: {$ref: "#/components/schemas/Problem"}}
        next: {type: [string, "null"]}
    ProblemDetail:
      allOf: [{$ref: "#/components/schemas/Problem"}]
      type: object
      required: [members, worst, common, loads, changes, unmoved, spared, points_to, why, waivers, messages, regroupings]
      properties:
        clues: {type: array, items: {$ref: "#/components/schemas/Clue"}}
        slices: {type: array, items: {$ref: "#/components/schemas/SliceLoss"}}
        links: {type: array, items: {$ref: "#/components/schemas/Link"}}
        recovering: {type: integer, description: How many of its series that are still regressed passed in their latest run}
        largest_percent: {type: [number, "null"], description: "The largest active loss in any figure, which a waiver must cover"}
        cost: {oneOf: [{$ref: "#/components/schemas/ProblemCost"}, {type: "null"}]}
        bisections: {type: array, items: {$ref: "#/components/schemas/BisectResult"}, description: The latest first}
        rerun: {type: [string, "null"], description: "Why a rerun is wanted, while a single job is all that has shown it"}
        bisect: {oneOf: [{$ref: "#/components/schemas/BisectPlan"}, {type: "null"}]}
        members: {type: array, items: {$ref: "#/components/schemas/Loss"}, description: The worst first}
        worst: {$ref: "#/components/schemas/Loss"}
        common: {type: object, additionalProperties: {type: string}}
        loads: {type: array, items: {type: number}}
        changes: {type: array, items: {$ref: "#/components/schemas/Difference"}}
        unmoved:
          type: array
          items:
            type: object
            properties:
              series: {$ref: "#/components/schemas/SeriesKey"}
              node: {type: [string, "null"]}
        spared: {type: [string, "null"], description: "What did not move, in words"}
        points_to: {enum: [code, machines, tool, unknown]}
        why: {type: string}
        waivers: {type: array, items: {type: string}}
        messages:
          type: array
          items:
            type: object
            properties:
              type: {enum: [opened, updated, waived, bisected, resolved]}
              time: {type: string, format: date-time}
              series: {type: integer}
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
        regroupings: {type: array, items: {$ref: "#/components/schemas/Regrouping"}}
    Regrouping:
      type: object
      required: [id, author, time, reason, kind, problem, losses]
      properties:
        id: {type: string}
        author: {type: string}
        time: {type: string, format: date-time}
        reason: {type: string}
        kind: {enum: [merge, split]}
        problem: {type: string, description: The one that keeps its id}
        losses: {type: array, items: {type: string}}
    Reruns:
      type: object
      required: [reruns]
      properties:
        reruns:
          type: array
          items:
            type: object
            required: [series, series_name, cluster, commit, fields, run, time, avoid_node, reason]
            properties:
              series: {type: string}
              series_name: {type: string}
              cluster: {type: string}
              commit: {type: [string, "null"]}
              fields: {type: object, additionalProperties: {type: string}}
              run: {type: string}
              time: {type: string, format: date-time}
              avoid_node: {type: [string, "null"]}
              reason: {type: string}
    Action:
      type: object
      required: [kind]
      properties:
        kind: {$ref: "#/components/schemas/Kind"}
        series: {type: string}
        incident: {type: string}
        through: {type: string, format: date-time}
        run: {type: string}
        runs: {type: array, items: {type: string}, description: "Of a withdrawal or a relabelling, the first ten"}
        run_count: {type: integer}
        cluster: {type: string}
        labels: {type: object, additionalProperties: {type: string}}
        remove_labels: {type: array, items: {type: string}}
        node: {type: string}
        tolerance_percent: {type: number}
        scope: {type: object, additionalProperties: {type: string}}
        metrics: {type: array, items: {type: string}}
        bound_percent: {type: number}
        ticket: {type: [string, "null"]}
        assignee: {type: [string, "null"], description: "Null leaves it as it was, and empty text clears it; so for an assignment's ticket"}
        file: {type: string, description: The name of the file that a waiver comes from}
        expires: {type: string, format: date-time}
        decision: {type: string}
        problem: {type: string, description: "Of a merge or a split, the one that keeps its id"}
        losses:
          description: The only ones that it is about. A merge or a split lists their ids; a waiver without any covers its scope
          type: array
          items:
            oneOf:
              - {type: string}
              - type: object
                required: [id, span]
                properties:
                  id: {type: string}
                  span: {$ref: "#/components/schemas/LossSpan"}
    Decision:
      type: object
      required: [id, author, time, reason, action, revoked]
      properties:
        links: {type: array, items: {$ref: "#/components/schemas/Link"}}
        id: {type: string}
        author: {type: string}
        time: {type: string, format: date-time}
        reason: {type: string}
        action: {$ref: "#/components/schemas/Action"}
        revoked: {type: boolean}
        others: {type: integer, description: How many more that stand were made with it}
        alongside: {type: integer, description: "In a grouped list, how many more it stands for"}
        subject: {$ref: "#/components/schemas/Named"}
        outcome: {$ref: "#/components/schemas/Named", description: The problem that a merge kept or a split made}
        published_with: {type: object, additionalProperties: {type: string}, description: What one relabelled run had of the changed labels}
        revokes: {oneOf: [{$ref: "#/components/schemas/Decision"}, {type: "null"}]}
    Named:
      type: object
      required: [list, id, name]
      properties:
        list: {enum: [runs, series, incidents, problems]}
        id: {type: string}
        name: {type: string}
    DecisionPlan:
      type: object
      required: [refusal, decisions, runs, series, problems, levels, figures]
      properties:
        refusal: {type: [string, "null"], description: Why it would be refused; the counts then mean nothing}
        decisions: {type: integer}
        runs: {type: integer}
        series: {type: integer}
        problems: {type: array, items: {$ref: "#/components/schemas/Named"}, description: The first three that its losses are in}
        levels:
          type: array
          description: Its three worst losses
          items:
            type: object
            properties: {series: {type: string}, worst: {$ref: "#/components/schemas/Comparison"}}
        figures:
          type: array
          description: Each figure's largest loss
          items:
            type: object
            properties: {metric: {type: string}, percent: {type: number}, nature: {enum: [speed, errors, other]}}
    Recorded:
      description: The first of the decisions that a request became
      allOf: [{$ref: "#/components/schemas/Decision"}]
      type: object
      required: [decisions, warnings]
      properties:
        decisions: {type: array, items: {type: string}, description: The ids of all}
        warnings: {type: array, items: {type: string}, description: "What a waiver leaves uncovered, or a revocation standing"}
    DecisionPage:
      type: object
      required: [decisions, next]
      properties:
        decisions: {type: array, items: {$ref: "#/components/schemas/Decision"}}
        next: {type: [string, "null"]}
    DecisionRequest:
      type: object
      required: [kind, reason]
      properties:
        kind: {$ref: "#/components/schemas/Kind"}
        problem: {type: string, description: "In place of an incident, a series or a run; or to merge or split"}
        before: {type: string, description: "With a scope, only the incidents or runs that began before this date"}
        since: {type: string, description: "With a scope, only the runs from this date on"}
        cluster: {type: string, description: The cluster that a relabelling moves its runs to}
        labels: {type: object, additionalProperties: {type: string}, description: Those that a relabelling adds or replaces}
        remove_labels: {type: array, items: {type: string}}
        into: {type: string, description: The problem that a merge keeps}
        incidents: {type: array, items: {type: string}, description: Those that a split moves out}
        losses: {type: array, items: {type: string}, description: "With an incident or a problem, the only losses of it that are meant"}
        all: {type: boolean, description: Also revoke the decisions that were made with this one}
        author: {type: string, description: Needed on a server without tokens}
        reason: {type: string}
        incident: {type: string, description: "To acknowledge, accept or waive"}
        run: {type: string, description: "To exclude, withdraw or relabel"}
        series: {type: string, description: "To pin, retire or waive"}
        node: {type: string, description: "To retire, with its cluster"}
        decision: {type: string, description: To revoke}
        runs: {type: array, items: {type: string}, description: The runs to pin}
        release: {type: string, description: "Or a selector for them, such as release=v1.2"}
        tolerance_percent: {type: number, default: 5}
        scope: {type: string, description: "A selector of series, such as cluster=east,model=Qwen*; to exclude, withdraw or relabel, of runs"}
        metrics: {type: array, items: {type: string}, description: The figures to waive; by default all but errors}
        bound_percent: {type: number, description: The largest loss that the waiver covers}
        ticket: {type: string}
        assignee: {type: string, description: "To assign a problem, with or in place of a ticket; empty text clears either"}
        expires: {type: string, description: "A date, a time, or a duration such as 7d; within a year"}
