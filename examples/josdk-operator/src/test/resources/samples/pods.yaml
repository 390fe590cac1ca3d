apiVersion: example.com/v1
kind: Agent
metadata: {name: default}
spec: {access: Pods}
