apiVersion: apps/v1
kind: Deployment
metadata:
  name: eddy-service
spec:
  # The autoscaler sets the number of replicas.
  selector:
    matchLabels:
      app: eddy-service
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 25%
  template:
    metadata:
      labels:
        app: eddy-service
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
        prometheus.io/path: /metrics
    spec:
      # The pause before SIGTERM, then the drain, and some to spare.
      terminationGracePeriodSeconds: 35
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: service
          image: eddy-service
          args: [--drain=25, service.js]
          ports:
            - name: http
              containerPort: 8080
          lifecycle:
            # Proxies hear of a pod's end a little after the pod does. Until then it must still accept.
            preStop:
              sleep:
                seconds: 5
          startupProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 1
            failureThreshold: 30
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 5
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
          # The heap limit and the thread pool follow these limits.
          resources:
            requests:
              cpu: 500m
              memory: 256Mi
            limits:
              cpu: "2"
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
