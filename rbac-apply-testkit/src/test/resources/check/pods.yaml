apiVersion: v1
kind: Secret
metadata: {name: password}
---
apiVersion: check.example.com/v1
kind: Widget
metadata: {name: main}
spec: {level: pods, secret: password}
