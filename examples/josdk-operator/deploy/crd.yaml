apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: agents.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Agent, plural: agents, singular: agent}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Access, type: string, jsonPath: .spec.access}
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="RbacReady")].status'}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          # The name becomes a label's value.
          x-kubernetes-validations:
            - rule: self.metadata.name.size() <= 63
              message: an Agent's name has at most 63 characters
          properties:
            spec:
              type: object
              required: [access]
              properties:
                access:
                  description: What the agent may read in its namespace.
                  type: string
                  enum: [Pods, PodsAndLogs]
                description:
                  type: string
            status:
              type: object
              properties:
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
