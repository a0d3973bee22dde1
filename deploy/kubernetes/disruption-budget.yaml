apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: eddy-service
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: eddy-service
