apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: widget-check}
roleRef: {kind: ClusterRole, name: widget-check}
subjects: [{kind: ServiceAccount, namespace: widget-system, name: operator}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: widget-check-cluster}
roleRef: {kind: ClusterRole, name: widget-check-cluster}
subjects: [{kind: ServiceAccount, namespace: widget-system, name: operator}]
