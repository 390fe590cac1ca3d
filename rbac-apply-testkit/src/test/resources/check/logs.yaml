apiVersion: check.example.com/v1
kind: Widget
metadata: {name: another}
spec: {level: logs, secret: password}
