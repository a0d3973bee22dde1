apiVersion: v1
kind: Service
metadata:
  name: eddy-service
spec:
  selector:
    app: eddy-service
  ports:
    - name: http
      port: 80
      targetPort: http
