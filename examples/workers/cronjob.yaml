# A worker that comes every hour, and leaves when nothing is wanted.
# The image needs Java 17, git, benchstream and your benchmark. The volume holds a clone of your engine.
apiVersion: batch/v1
kind: CronJob
metadata: {name: benchstream-worker}
spec:
  schedule: "0 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 30
          containers:
            - name: worker
              image: registry.example.com/engine-benchstream
              command: [benchstream]
              args: [worker, --once, --cluster, east, --label, "node=$(NODE_NAME)",
                     --git, /data/engine, --state, /data/state, "--", /opt/measure.sh]
              env:
                - {name: BENCHSTREAM_SERVER, value: "https://benchstream.example.com"}
                - {name: BENCHSTREAM_TOKEN, valueFrom: {secretKeyRef: {name: benchstream-worker, key: token}}}
                - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
              resources: {limits: {nvidia.com/gpu: 8}}
              volumeMounts: [{name: data, mountPath: /data}]
          volumes: [{name: data, persistentVolumeClaim: {claimName: benchstream-worker}}]
