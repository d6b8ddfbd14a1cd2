# Four workers on Kubernetes. Leases divide the articles among them, so they need no queue.
#
#   kubectl create secret generic pseo --from-env-file=.env
#   kubectl create -f job.yaml
#
# The image is yours. It has pseo[s3] installed, and the workspace's repository in /workspace,
# without .env, .pseo/ or cache/. Each worker may spend budget.run_usd.
apiVersion: batch/v1
kind: Job
metadata:
  name: pseo-build
spec:
  parallelism: 4
  completions: 4
  completionMode: Indexed
  # A worker is never started again, since each start has a new budget. The others finish its work.
  backoffLimitPerIndex: 0
  ttlSecondsAfterFinished: 86400
  template:
    spec:
      restartPolicy: Never
      # On SIGTERM a build saves the calls in flight, and a reply can take minutes.
      terminationGracePeriodSeconds: 300
      containers:
        - name: pseo
          image: registry.example.com/my-site:latest
          workingDir: /workspace
          command: ["pseo", "build", "--jobs", "64"]
          envFrom:
            - secretRef:
                name: pseo
          resources:
            requests:
              cpu: "1"
              memory: 1Gi
