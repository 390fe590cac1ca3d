# The object comes before its definition, and has text that YAML could take for a date or a time.
apiVersion: install.example.com/v1
kind: Widget
metadata: {name: first}
spec: {since: 2024-01-31, at: 12:30, size: 3}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.install.example.com}
spec:
  group: install.example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
