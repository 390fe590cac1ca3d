apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: agent-operator
  name: agent-operator
spec:
  # The operator elects a leader, so an old and a new pod never apply at the same time.
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: agent-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: agent-operator}
    spec:
      serviceAccountName: agent-operator
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          # Put the name of your image here.
          image: registry.example.com/agent-operator
          env:
            # The namespaces that have watched-namespace.yaml, or "*" with all-namespaces.yaml.
            - {name: WATCH_NAMESPACE, value: team-a}
            # Where its lease is.
            - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
